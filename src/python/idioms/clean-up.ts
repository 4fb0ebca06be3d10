import { callsProject } from "../../model/calls.js";
import { MAJOR, MINOR, NOTABLE } from "../../model/findings.js";
import { receiverText } from "../graph/arguments.js";
import { foreignName, type Site } from "../graph/sites.js";
import type { PythonCode } from "../graph/unit-code.js";
import type { CodeRule } from "../rules/rule.js";

const CLOSER =
  /^(socket|ssl|socketserver|http|subprocess|multiprocessing|threading|concurrent|asyncio|selectors|sqlite3|tempfile|builtins\.open)\b.*\.(a?close|server_close|shutdown|terminate|kill|cleanup)$/;

/** Ends a socket, server, process, pool, connection or file of the standard library. */
export const closesResource: CodeRule = {
  id: "closes-resource",
  role: "resource",
  *find({ foreignSites }) {
    for (const site of foreignSites.filter((each) => foreignName(each, CLOSER))) {
      const action = /close|cleanup/.test(site.name) ? "close" : "stop";
      yield { effect: { kind: "release", action, target: receiverText(site) }, weight: MINOR, site };
    }
  },
};

/** Undoes something in `finally`, or after the `yield` of a context manager. */
export const cleansUp: CodeRule = {
  id: "cleans-up",
  role: "resource",
  *find(code) {
    const { isContextManager } = code.program.flow.styleOf(code.unit);
    const yielding = isContextManager
      ? code.statements.filter((index) => /^(\w+ = )?yield\b/.test(code.text(index)))
      : [];
    for (const clause of code.clausesOf("finally")) {
      const sites = code.sitesIn(clause).filter((site) => !site.onlyReports && !isTest(site, code));
      const site = sites.find(callsProject) ?? sites[0];
      if (!site) continue;
      const weight = isContextManager ? MAJOR : callsProject(site) ? NOTABLE : MINOR;
      const highlights = [...yielding, ...sites.map(({ statement }) => statement)];
      yield { effect: { kind: "clean-up", action: "finally" }, statements: [site.statement], weight, highlights };
    }
    const [held] = yielding;
    if (held !== undefined && code.isUnder(held, "with"))
      yield { effect: { kind: "clean-up", action: "context" }, statements: [held], weight: NOTABLE };
  },
};

function isTest({ statement }: Site, code: PythonCode): boolean {
  return /^(el)?if\b/.test(code.text(statement));
}
