/** The command behind the git hooks that `kpack init --hook` writes, and behind .pre-commit-hooks.yaml. */

import { Argument, type Command } from "commander";
import type { Diagnostic } from "../../contract/diagnostic.js";
import { visible } from "../../contract/masking.js";
import { PACK_FOLDER } from "../../contract/paths.js";
import type { PackOutcome } from "../../operations/staged/hook.js";
import { HOOK_NAMES, type HookName } from "../../workspace/setup/hook-script.js";
import { fromTop } from "../output/annotations.js";
import { printDiagnostics } from "../output/diagnostics.js";
import { firstFew, printError, showProgress } from "../output/terminal.js";
import { directoryOf, EXIT } from "../shared/options.js";

const MOST_CHANGES = 8;

const AFTER_STAGING: Record<HookName, string> = {
  "pre-commit": "",
  "pre-merge-commit": "; run `git commit` to finish the merge with it",
  "post-merge": "; commit it",
  "post-rewrite": "; commit it",
};

export function addHook(program: Command): void {
  program
    .command("hook", { hidden: true })
    .description("Recertify and stage every pack in the repository, as a git hook.")
    .addArgument(new Argument("<name>", "the hook that git is running").choices(HOOK_NAMES))
    .argument("[arguments...]", "what git passed to it")
    .option("--strict", "exit 1 if a pack will not verify")
    .action(async (name: HookName, [cause]: string[], { strict = false }: { strict?: boolean }, command: Command) => {
      // An amended commit has been through pre-commit, and only a strict hook may interrupt a merge.
      if ((name === "post-rewrite" && cause === "amend") || (name === "pre-merge-commit" && !strict)) return;
      const directory = directoryOf(command);
      const { isRebasing, recertifyAll } = await import("../../operations/staged/hook.js");
      // Git names its action for a commit that it makes itself, as for `reword`, but not for the user's own.
      const isGitsStep = name.includes("merge") || (name === "pre-commit" && "GIT_REFLOG_ACTION" in process.env);
      if (isGitsStep && isRebasing(directory)) return;
      const outcomes = await recertifyAll(directory, { useCache: true, progress: showProgress });
      const mayStop = strict && name.startsWith("pre-");
      for (const outcome of outcomes) printOutcome(outcome, name, mayStop);
      const stops = ({ faults, report }: PackOutcome): boolean =>
        (mayStop && faults.length > 0) ||
        report?.awaitsStaging === true ||
        // Git has chosen the merge's tree by now, and would commit the old pack.
        (name === "pre-merge-commit" && report?.written === true);
      if (outcomes.some(stops)) process.exitCode = EXIT.gateFailed;
    });
}

/** Says nothing of a pack that is up to date. */
function printOutcome({ prefix, report, faults, warnings }: PackOutcome, name: HookName, mayStop: boolean): void {
  const pack = visible(prefix + PACK_FOLDER);
  const placed = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
    diagnostics.map((each) => (each.location ? { ...each, location: fromTop(each.location, prefix) } : each));
  if (report?.written) {
    const next = report.awaitsStaging ? "; `git add` it, and commit again" : ` and staged it${AFTER_STAGING[name]}`;
    const changes = report.changes.map((change) => `  - ${visible(change)}`);
    printError(`kpack: recertified ${pack}${next}`);
    for (const line of firstFew(changes, MOST_CHANGES, (count) => `  and ${count} more`)) printError(line);
  }
  printDiagnostics("warning", placed(warnings));
  if (faults.length === 0) return;
  printDiagnostics(mayStop ? "error" : "warning", placed(faults));
  printError(
    mayStop
      ? `kpack: ${pack} will not verify, so the commit is stopped; --no-verify skips this check`
      : `kpack: ${pack} will not verify until this is mended`,
  );
}
