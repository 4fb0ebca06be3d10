/** How build, verify and recertify end: what is printed, and the exit code. */

import type { Diagnostic } from "../../contract/diagnostic.js";
import { visible } from "../../contract/masking.js";
import type { Status } from "../../contract/pack.js";
import { PACK_PATH } from "../../contract/paths.js";
import { documentOf, type Report } from "../../operations/certify/report.js";
import { printDiagnostics } from "../output/diagnostics.js";
import { paintStatus, summaryOf } from "../output/summary.js";
import { print, printJson, printLines } from "../output/terminal.js";
import { type CommonOptions, EXIT } from "./options.js";

export interface GateOptions extends CommonOptions {
  require: "partial" | "complete";
}

/** `outcome` finishes the first line, after the status. */
export function conclude(report: Report, options: GateOptions, outcome: string): number {
  const { status, sealed, changes } = report;
  const gated = withRequirement(report, options);
  const headline = `${paintStatus(status.value)}: ${outcome}`;
  printDiagnostics("warning", report.warnings);
  if (options.json) printJson(documentOf(gated));
  else if (sealed) printLines([headline, ...changes.map((change) => `  - ${visible(change)}`), ...summaryOf(sealed)]);
  printDiagnostics(sealed ? "error" : status.value === "blocked" ? "blocked" : "failed", gated.diagnostics);
  if (!options.json && !sealed) print(headline);
  return exitCodeOf(gated);
}

/** Adds the diagnostic that the status is below the one required. */
export function withRequirement(report: Report, options: GateOptions): Report {
  const found = unmetRequirement("pack", report.status, options).map((each) => ({
    ...each,
    location: { path: PACK_PATH },
    help: "`kpack show --obligations` says what would close each",
  }));
  return { ...report, diagnostics: [...report.diagnostics, ...found] };
}

export function unmetRequirement(subject: string, { value, reasons }: Status, { require }: GateOptions): Diagnostic[] {
  if (require !== "complete" || value !== "partial") return [];
  const notes = reasons.map(({ message }) => message);
  return [{ code: "require", message: `the ${subject} is partial, and complete is required`, notes }];
}

export function exitCodeOf({ diagnostics }: Report): number {
  return diagnostics.length > 0 ? EXIT.gateFailed : EXIT.done;
}
