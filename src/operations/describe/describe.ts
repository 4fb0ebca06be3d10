/** Asks a model for the wording that the pack lacks, stores what passes, and recertifies. */
import { CannotRun, type Diagnostic } from "../../contract/diagnostic.js";
import type { FactRow } from "../../contract/pack.js";
import { unresolvedAdvice } from "../../providers/advice.js";
import { type Call, isUnresolved } from "../../providers/call.js";
import { commandIdentity } from "../../providers/command/command.js";
import { barring, barringCalls, haltingCalls } from "../../providers/ledger/admission.js";
import { type Choice, choose, type ProviderFlags } from "../../providers/session/choice.js";
import { Dispatcher, type Limits, type Question } from "../../providers/session/dispatcher.js";
import { Books } from "../../providers/session/ledger-session.js";
import { type Excerpt, questionsFor, textOf } from "../../providers/wording/prompt.js";
import { harvest } from "../../providers/wording/stored-replies.js";
import type { Report } from "../certify/report.js";
import { recertify } from "../certify/verdict-cache.js";
import type { Workspace } from "../project/workspace.js";
import { budgetWarnings, callFindings, leftOutWarnings, replyFindings, unsentFindings } from "./diagnostics.js";
import { type Survey, storeWordings, survey } from "./wording.js";

export interface DescribeOptions extends ProviderFlags, Limits {
  /** Where a command runs. */
  directory: string;
  batchBytes: number;
}

export interface Preview {
  /** `body` is what would be sent, byte for byte. With no provider it is the prompt alone. */
  requests: { units: string[]; bytes: number; stableBytes: number; prompt: string; body: string }[];
  current: string[];
  warnings: Diagnostic[];
}

export interface Described {
  /** Sent by this run. */
  calls: Call[];
  added: FactRow[];
  replaced: FactRow[];
  current: string[];
  unworded: string[];
  /** Any of these fails the run. */
  diagnostics: Diagnostic[];
  warnings: Diagnostic[];
  report: Report;
}

export async function preview(workspace: Workspace, options: DescribeOptions): Promise<Preview> {
  const choice = choose(options, options.directory, process.env);
  const found = await survey(workspace);
  const calls = new Books(workspace.root, { create: false, endpoint: options.endpoint }).ledger.calls();
  const bodyOf = choice && "provider" in choice ? choice.provider.bodyOf : textOf;
  const requests = plan(found, calls, choice && identityOf(choice), options).map(({ subjects, prompt }) => ({
    units: subjects.map(({ unit }) => unit),
    bytes: Buffer.byteLength(bodyOf(prompt)),
    stableBytes: Buffer.byteLength(prompt.stable),
    prompt: textOf(prompt),
    body: bodyOf(prompt),
  }));
  const held = holding(found, calls, found.wanted).map(unresolvedAdvice);
  return { requests, current: found.current, warnings: [...held, ...budgetWarnings(found)] };
}

export async function describe(workspace: Workspace, options: DescribeOptions): Promise<Described> {
  const choice = choose(options, options.directory, process.env);
  if (!choice) {
    const help = "give --provider, or set KPACK_PROVIDER; --dry-run shows what would be sent without one";
    throw new CannotRun({ code: "usage", message: "describe needs a provider", help });
  }
  const found = await survey(workspace);
  const books = new Books(workspace.root, { create: true, endpoint: options.endpoint });
  const { ledger, reconciler } = books;
  const provider = books.providerFor(choice);
  const dispatcher = new Dispatcher(reconciler, provider, options, workspace.progress);

  await reconciler.reconcileAll("due");
  await dispatcher.joinAll(found.wanted);
  const dispatched = await dispatcher.askAll(plan(found, ledger.calls(), provider.identity, options));
  // Another run may have begun a call since the first look.
  await dispatcher.joinAll(found.wanted);

  const calls = ledger.calls();
  const { wordings } = harvest(calls, found.wanted);
  const { added, replaced } = storeWordings(workspace, wordings, found);
  const unworded = found.wanted.filter(({ unit }) => !wordings.some((wording) => wording.unit === unit));
  const replies = replyFindings(calls, found.wanted, dispatched);
  const findings = callFindings(calls, holding(found, calls, unworded), provider.identity, dispatched);
  const unsent = unworded.filter((excerpt) => !barring(calls, excerpt, provider.identity));
  const report = await recertify(workspace);
  return {
    calls: calls.filter(({ key }) => dispatched.keys.includes(key)),
    added,
    replaced,
    current: found.current,
    unworded: unworded.map(({ unit }) => unit),
    diagnostics: [...(findings.length > 0 ? findings : unsentFindings(unsent)), ...replies.errors],
    warnings: [...replies.warnings, ...budgetWarnings(found), ...leftOutWarnings(added, report)],
    report,
  };
}

function identityOf(choice: Choice): string {
  return "provider" in choice ? choice.provider.identity : commandIdentity(choice.line);
}

function halting({ wanted, inputs }: Survey, calls: readonly Call[]): Call[] {
  return haltingCalls(calls, wanted, (unit) => inputs.knowledge.unit(unit) !== undefined);
}

/** The unresolved calls that keep these units from being sent. */
function holding(found: Survey, calls: readonly Call[], excerpts: readonly Excerpt[]): Call[] {
  if (excerpts.length === 0) return [];
  return [...new Set([...barringCalls(calls, excerpts, null).filter(isUnresolved), ...halting(found, calls)])];
}

/** The bodies that no stored reply words, and that no earlier call bars. */
function plan(
  found: Survey,
  calls: readonly Call[],
  identity: string | null,
  { batchBytes }: DescribeOptions,
): Question[] {
  if (halting(found, calls).length > 0) return [];
  const worded = new Set(harvest(calls, found.wanted).wordings.map(({ unit }) => unit));
  const open = found.wanted.filter((excerpt) => !worded.has(excerpt.unit) && !barring(calls, excerpt, identity));
  return questionsFor(found.core, open, batchBytes);
}
