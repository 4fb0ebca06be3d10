/** What an image runs, and where the repository's files lie in it. */

import { createRequire } from "node:module";
import { posix } from "node:path";
import type { Instruction, JSONInstruction } from "dockerfile-ast";
import { getOrCreate, pushAll } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import type { Mount, Runtime } from "../../model/deployment.js";
import { absolutePath, inFolder, joinPaths } from "../../model/runtime-paths.js";
import { type DeploymentFiles, Unreadable } from "../files/deployment-files.js";
import { isForDevelopment } from "../files/kinds.js";
import { evaluate, literalWord, type Word } from "../shell/words.js";

export interface Image {
  /** Of its Dockerfile. */
  path: string;
  runtime: Runtime;
  entrypoint: Word[];
  command: Word[];
  /** The image that it is built on. */
  base: string;
}

interface Stage extends Image {
  name: string;
}

/** A Dockerfile in such a folder is built from a folder above it. */
const HOLDS_NO_CODE = /(^|\/)\.?(docker\w*|deploy\w*|compose|containers?|build|infra\w*|(dev)?ops|packaging)(\/|$)/i;
const MOST_MOUNTS = 200;

export class Images {
  private readonly parsed = new Map<string, Instruction[] | undefined>();

  constructor(private readonly files: DeploymentFiles) {}

  /** Without a `target`, the last stage that is not for development. */
  at(path: string, context?: string, target?: string): Image | undefined {
    const instructions = getOrCreate(this.parsed, path, () => this.files.readPlain(path, parseDockerfile));
    if (!instructions) return undefined;
    const stages = this.stagesOf(instructions, path, context ?? this.likelyContext(instructions, path));
    return stages.findLast(({ name }) => (target ? name === target.toLowerCase() : !isForDevelopment(name)));
  }

  private stagesOf(instructions: readonly Instruction[], path: string, context: string): Stage[] {
    const stages: Stage[] = [];
    const empty = { folder: "/", mounts: [], home: context, variables: {} };
    const beforeFirst: Stage = { path, name: "", base: "", runtime: empty, entrypoint: [], command: [] };
    let hasOwnCommand = false;
    for (const instruction of instructions) {
      const stage = stages.at(-1) ?? beforeFirst;
      const keyword = instruction.getKeyword();
      const values = (from: Stage = stage): string[] => argumentsOf(instruction).map((text) => valueIn(text, from));
      if (keyword === "FROM") {
        const [base = "", , name = ""] = values(beforeFirst).map((each) => each.toLowerCase());
        const parent = stages.find((each) => each.name === base) ?? { ...beforeFirst, base };
        stages.push({ ...parent, name });
        hasOwnCommand = false;
      } else if (keyword === "WORKDIR") stage.runtime = inFolder(stage.runtime, values()[0]);
      else if (keyword === "ENV" || keyword === "ARG") stage.runtime = withVariables(stage, argumentsOf(instruction));
      else if (keyword === "CMD") [stage.command, hasOwnCommand] = [commandOf(instruction, path), true];
      else if (keyword === "ENTRYPOINT") {
        stage.entrypoint = commandOf(instruction, path);
        if (!hasOwnCommand) stage.command = [];
      } else if (keyword === "COPY" || keyword === "ADD") {
        const from = flagOf(instruction, "from")?.toLowerCase();
        const origin = stages.find(({ name }, index) => name === from || String(index) === from);
        const sources = from === undefined ? [{ source: context, target: "/" }] : (origin?.runtime.mounts ?? []);
        const mounts = [...stage.runtime.mounts, ...this.copied(values(), sources, stage.runtime)];
        stage.runtime = { ...stage.runtime, mounts: mounts.slice(-MOST_MOUNTS) };
      }
    }
    return stages;
  }

  /** The mounts that a `COPY` makes, from a file system that has the mounts `origin`. */
  private copied(operands: readonly string[], origin: readonly Mount[], runtime: Runtime): Mount[] {
    const written = operands.at(-1) ?? "";
    const destination = absolutePath(written, runtime);
    const mounts: Mount[] = [];
    if (destination === null) return mounts;
    for (const operand of operands.slice(0, -1)) {
      const from = posix.resolve("/", operand.replace(/[^/]*[*?].*/, ""));
      const moved = origin.flatMap(({ source, target }): Mount[] => {
        if (target !== from && isAtOrBelow(target.slice(1), from.slice(1)))
          return [{ source, target: posix.join(destination, target.slice(from.length)) }];
        if (!isAtOrBelow(from.slice(1), target.slice(1))) return [];
        const path = joinPaths(source, from.slice(target.length));
        if (this.files.isFolder(path)) return [{ source: path, target: destination }];
        if (!this.files.paths.has(path)) return [];
        // Only the image can tell whether a destination without a final slash is a folder.
        const inside = { source: path, target: posix.join(destination, posix.basename(from)) };
        return /(^|\/)\.?$/.test(written) ? [inside] : [inside, { source: path, target: destination }];
      });
      pushAll(mounts, moved);
    }
    return mounts;
  }

  /** Of the folders around a Dockerfile, the nearest in which most of what it copies exists. */
  private likelyContext(instructions: readonly Instruction[], path: string): string {
    const sources = instructions
      .filter((each) => /^(COPY|ADD)$/.test(each.getKeyword()) && flagOf(each, "from") === undefined)
      .flatMap((each) => argumentsOf(each).slice(0, -1));
    const folders = [folderOf(path)];
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) folders.push(folderOf(folder));
    const exists = (each: string): boolean => this.files.isFolder(each) || this.files.paths.has(each);
    const score = (folder: string): number =>
      sources.filter((source) => exists(joinPaths(folder, source))).length - (HOLDS_NO_CODE.test(folder) ? 0.5 : 0);
    return bestFirst(folders, score)[0] ?? "";
  }
}

/** The library is loaded on first use. */
function parseDockerfile(text: string): Instruction[] {
  const { DockerfileParser }: typeof import("dockerfile-ast") = createRequire(import.meta.url)("dockerfile-ast");
  let instructions: Instruction[];
  try {
    instructions = DockerfileParser.parse(text).getInstructions();
  } catch {
    throw new Unreadable("it is not a valid Dockerfile");
  }
  if (!instructions.some((each) => each.getKeyword() === "FROM")) throw new Unreadable("it has no FROM instruction");
  return instructions;
}

function flagOf(instruction: Instruction, name: string): string | undefined {
  const flags = "getFlags" in instruction ? (instruction as JSONInstruction).getFlags() : [];
  return flags.find((flag) => flag.getName() === name)?.getValue() ?? undefined;
}

/** The items of the JSON form. Undefined for the shell form. */
function jsonItems(instruction: Instruction): string[] | undefined {
  try {
    const items: unknown = JSON.parse(instruction.getArgumentsContent()?.replace(/\\[ \t]*\n/g, "") ?? "");
    return Array.isArray(items) && items.every((item) => typeof item === "string") ? items : undefined;
  } catch {
    return undefined;
  }
}

function argumentsOf(instruction: Instruction): string[] {
  return jsonItems(instruction) ?? instruction.getArguments().map((each) => each.getValue());
}

function valueIn(text: string, { runtime }: Stage): string {
  return evaluate(text, { variables: runtime.variables, certain: new Set(), parameters: null }).value;
}

/** `ENV NAME value`, or any number of `NAME=value`. */
function withVariables(stage: Stage, [first = "", ...rest]: readonly string[]): Runtime {
  const pairs = first.includes("=") ? [first, ...rest] : rest.length > 0 ? [`${first}=${rest.join(" ")}`] : [];
  const added = pairs.flatMap((pair) => {
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    return name ? [[name, valueIn(value, stage)]] : [];
  });
  return { ...stage.runtime, variables: { ...stage.runtime.variables, ...Object.fromEntries(added) } };
}

function commandOf(instruction: Instruction, path: string): Word[] {
  const place = { path, line: instruction.getRange().start.line + 1 };
  const inShell = ["/bin/sh", "-c", argumentsOf(instruction).join(" ")];
  return (jsonItems(instruction) ?? inShell).map((value) => literalWord(value, place));
}
