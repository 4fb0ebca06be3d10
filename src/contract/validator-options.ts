import type { Options } from "ajv";

/** For the validators that the build compiles, and for those of a tool's arguments. */
export const VALIDATOR_OPTIONS: Options = {
  allErrors: true,
  allowUnionTypes: true,
  verbose: true,
  // The tests check the schemas themselves.
  meta: false,
  validateSchema: false,
};
