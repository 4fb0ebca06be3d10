/** The four tools: what each is told, and how it answers. Descriptions are read on every turn, so they are short. */
import type { Tool } from "@modelcontextprotocol/server";
import { CannotRun } from "../contract/diagnostic.js";
import { visible } from "../contract/masking.js";
import { LEAST_BUDGET, longestLineBytes, MESSAGE_LIMIT } from "../contract/message.js";
import { schemaFaults } from "../contract/schema.js";
import { VERSION } from "../contract/version.js";
import type { Answer, Room } from "../operations/answers/answer.js";
import { answerCore } from "../operations/answers/core.js";
import { answerTask, checkTask } from "../operations/answers/task.js";
import { checkedAgentFact } from "../operations/facts/agent-fact.js";
import { storeFact } from "../operations/facts/facts.js";
import { viewUnit } from "../operations/inspect/unit.js";
import type { SnapshotWatcher } from "../operations/project/snapshot-watcher.js";
import { unitPage } from "./unit-pages.js";

export interface ToolContext {
  project: SnapshotWatcher;
  room: Room;
  /** Throws if the request has been cancelled. */
  checkpoint(): Promise<void>;
}

export interface ToolReply {
  text: string;
  isError: boolean;
}

export interface ToolHandler {
  listing: Tool;
  answer(args: unknown, context: ToolContext): Promise<ToolReply>;
}

const UNIT = { type: "string", minLength: 1, maxLength: 1000 };
const UNITS = { type: "array", items: UNIT, maxItems: 32 };
const BUDGET = { type: "integer", minimum: LEAST_BUDGET, maximum: MESSAGE_LIMIT, description: "Most bytes to return" };
const READS = { readOnlyHint: true, openWorldHint: false };

const getCore = tool<object>(
  {
    name: "get_core",
    description:
      "How this Python project starts, what it assembles, where it keeps state and how it fails, with the source that proves it. Read it before exploring.",
    inputSchema: { type: "object", properties: { budget: BUDGET } },
    annotations: READS,
  },
  async (_, { project, room }) => replyOf(answerCore(await project.snapshot(), room)),
);

const getTask = tool<{ task: string; prefix?: string; units?: string[]; paths?: string[]; core?: boolean }>(
  {
    name: "get_task",
    description:
      "The project's core, then the functions that best match a bug report, traceback or question, with their lines, callers and tests.",
    inputSchema: {
      type: "object",
      properties: {
        task: { type: "string", description: "The whole text, tracebacks included" },
        prefix: { type: "string", description: "The Prefix digest of an earlier answer, to leave that core out" },
        units: { ...UNITS, description: "Units that must be shown" },
        paths: { ...UNITS, description: "Search only these files or folders" },
        core: { type: "boolean", description: "false spends the whole budget on the task" },
        budget: BUDGET,
      },
      required: ["task"],
    },
    annotations: READS,
  },
  async ({ task, prefix, units = [], paths = [], core = true }, { project, room }) => {
    const request = { text: task, units, paths, withCore: core, heldPrefix: prefix };
    checkTask(request);
    return replyOf(answerTask(await project.snapshot(), request, room, project.workspace.root));
  },
);

const getUnit = tool<{ unit: string; page?: number }>(
  {
    name: "get_unit",
    description: "The source of one function, class or module, with its callers, callees, unproved calls and tests.",
    inputSchema: {
      type: "object",
      properties: {
        unit: { ...UNIT, description: "path.py::Class.method, a unique name, or path.py:line" },
        page: { type: "integer", minimum: 1 },
        budget: BUDGET,
      },
      required: ["unit"],
    },
    annotations: READS,
  },
  async ({ unit, page = 1 }, { project, room }) => {
    const { knowledge, facts } = await project.snapshot();
    // Pages are measured under the longest envelope, so that they break alike for every request id.
    const fixed = { ...room, envelope: longestLineBytes("", VERSION) };
    return { text: unitPage(viewUnit(unit, knowledge, facts), page, fixed), isError: false };
  },
);

const addFact = tool<{ text: string; units: string[] }>(
  {
    name: "add_fact",
    description:
      "Store a short, lasting statement that the code does not make plain, such as an invariant. It is marked as an agent's, and lapses when its units change.",
    inputSchema: {
      type: "object",
      properties: {
        text: { type: "string", minLength: 1, maxLength: MESSAGE_LIMIT },
        units: { ...UNITS, minItems: 1, description: "The units that it is about" },
      },
      required: ["text", "units"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  async ({ text, units }, { project, checkpoint }) => {
    const checked = checkedAgentFact(await project.snapshot(), text, units);
    await checkpoint();
    const { fact, changed } = storeFact(project.workspace, checked);
    const outcome = changed
      ? "is stored as an agent's. The core takes it at the next `kpack recertify`"
      : "was already stored";
    return { text: `${visible(fact.id)} ${outcome}.\n`, isError: false };
  },
);

export const TOOLS: readonly ToolHandler[] = [getCore, getTask, getUnit, addFact];

/** `Args` is what the input schema admits. */
function tool<Args>(described: Tool, answer: (args: Args, context: ToolContext) => Promise<ToolReply>): ToolHandler {
  const listing = { ...described, inputSchema: { ...described.inputSchema, additionalProperties: false } };
  return {
    listing,
    answer(args, context) {
      const [first, ...others] = schemaFaults(listing.inputSchema, args);
      if (first) throw new CannotRun({ ...first, code: "usage", notes: others.map(({ message }) => message) });
      const { budget = MESSAGE_LIMIT } = args as { budget?: number };
      const room = { ...context.room, limit: Math.min(budget, context.room.limit) };
      return answer(args as Args, { ...context, room });
    },
  };
}

function replyOf({ text, status }: Answer): ToolReply {
  return { text, isError: status.value === "blocked" || status.value === "failed" };
}
