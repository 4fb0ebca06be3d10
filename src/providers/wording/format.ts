export interface Wording {
  unit: string;
  text: string;
}

/** The reply's schema for OpenAI's APIs. Servers differ in the keywords they take, so code checks the lengths. */
export const REPLY_FORMAT = {
  name: "kpack_facts",
  strict: true,
  schema: {
    type: "object",
    additionalProperties: false,
    required: ["facts"],
    properties: {
      facts: {
        type: "array",
        items: {
          type: "object",
          additionalProperties: false,
          required: ["unit", "text"],
          properties: { unit: { type: "string" }, text: { type: "string" } },
        },
      },
    },
  },
} as const;
