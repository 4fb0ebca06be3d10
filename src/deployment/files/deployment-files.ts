/** Reads deployment files through a tree, within their limits, and notes what was read and what was skipped. */

import { getOrCreate } from "../../contract/collections.js";
import type { SkippedFile } from "../../contract/diagnostic.js";
import { digestOf } from "../../contract/digest.js";
import { sortedBy } from "../../contract/order.js";
import { folderOf } from "../../contract/paths.js";
import { RuntimePaths } from "../../model/runtime-paths.js";
import { textOf } from "../../workspace/read.js";
import type { Tree } from "../../workspace/tree.js";
import { hasTemplateSuffix } from "./kinds.js";

const MOST_KB = 512;
export const MOST_NESTING = 64;
export const TOO_DEEP = `it is nested more than ${MOST_NESTING} levels deep`;
/** Jinja's tags and Helm's. Docker's own `{{.Name}}` and GitHub's `${{ x }}` are neither. */
const TEMPLATE_TAG = /\{%[-\s]|(?<!\$)\{\{(-|\s*\.(Values|Release|Chart)\b|\s*(?!json\b)[A-Za-z_])/;

/** Its message is the reason for which a file is skipped, and so never quotes the file. */
export class Unreadable extends Error {}

export class DeploymentFiles {
  readonly paths: RuntimePaths;
  private readonly folders = new Set([""]);
  private readonly texts = new Map<string, string | Unreadable>();
  private readonly reasons = new Map<string, string>();

  /** `listed` has the language's sources too, since they show which folders exist. */
  constructor(
    private readonly tree: Tree,
    readonly listed: readonly string[],
  ) {
    this.paths = new RuntimePaths(listed);
    for (const path of listed)
      for (let folder = folderOf(path); !this.folders.has(folder); folder = folderOf(folder)) this.folders.add(folder);
  }

  get skipped(): SkippedFile[] {
    return sortedBy(this.reasons, ([path]) => path).map(([path, reason]) => ({ path, reason }));
  }

  get snapshot(): string {
    const read = sortedBy(this.texts, ([path]) => path).map(([path, text]) => `${digestOf(String(text))} ${path}`);
    return read.length > 0 ? digestOf(read.join("\n")) : "";
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  /** The text of a listed file. Null if it cannot be read, which is not noted. */
  peek(path: string): string | null {
    const text = this.paths.has(path) ? this.load(path) : null;
    return typeof text === "string" ? text : null;
  }

  /** What `parse` makes of a listed file. Undefined if the file is skipped. */
  read<T>(path: string, parse: (text: string) => T): T | undefined {
    if (!this.paths.has(path) || this.reasons.has(path)) return undefined;
    try {
      const text = this.load(path);
      if (typeof text !== "string") throw text;
      if (text.length > MOST_KB * 1024) throw new Unreadable(`it is larger than ${MOST_KB} kB`);
      if (text.includes("\0")) throw new Unreadable("it is not text");
      return parse(text);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.reasons.set(path, error.message);
      return undefined;
    }
  }

  /** Like `read`, but skips a template. */
  readPlain<T>(path: string, parse: (text: string) => T): T | undefined {
    return this.read(path, (text) => {
      const isTagged = text.split("\n").some((line) => !/^\s*(#|;|RUN\b)/.test(line) && TEMPLATE_TAG.test(line));
      if (isTagged || hasTemplateSuffix(path)) throw new Unreadable("it is a template");
      return parse(text);
    });
  }

  private load(path: string): string | Unreadable {
    return getOrCreate(this.texts, path, () => {
      const content = this.tree.bytes(path);
      return "reason" in content ? new Unreadable(content.reason) : (textOf(content, path) ?? "");
    });
  }
}
