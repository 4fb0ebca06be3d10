/** The user's word on unknown calls, turned into declared relations. */

import type { Declaration } from "../../contract/settings.js";
import { closestMatches } from "../../contract/suggest.js";
import type { CallSite } from "../../model/calls.js";
import type { UnitFinder } from "../../model/unit-finder.js";
import type { Definition } from "../link/source-file.js";
import type { PythonLink } from "./links.js";
import type { Program } from "./program.js";

/** Adds the links to the program, and returns the calls that they close. */
export function declare(
  declarations: readonly Declaration[],
  program: Program,
  finder: UnitFinder<Definition>,
): Set<CallSite> {
  const declared = new Set<CallSite>();
  for (const declaration of declarations) {
    const from = finder.require(declaration.from, "a declaration's caller");
    const targets = declaration.to.flatMap((id) => finder.require(id, "a declaration's target") ?? []);
    if (!from) continue;
    const sites = [...program.sitesOf(from), ...program.implicitSitesOf(from)].filter((site) =>
      isWrittenAs(site, declaration.call),
    );
    if (sites.length === 0) {
      const unknown = program.sitesOf(from).flatMap(({ verdict, callee }) => (verdict.is === "unknown" ? callee : []));
      const shown = [...new Set([...closestMatches(declaration.call, unknown), ...unknown])].slice(0, 5);
      finder.mistakes.push({
        code: "no-such-call",
        message: `${from.id} has no call of \`${declaration.call}\` to declare`,
        location: { path: from.file.path, line: from.file.lineAt(from.scope.start) },
        help:
          shown.length > 0
            ? `its unknown calls include ${shown.map((text) => `\`${text}\``).join(", ")}`
            : "it has no unknown call, so remove the declaration",
      });
    }
    for (const site of sites) {
      declared.add(site);
      for (const link of targets.flatMap((target) => linksTo(from, target, site, program))) program.links.add(link);
    }
  }
  return declared;
}

/** The callee alone, or with its arguments. Spaces and the kind of quote do not matter. A pack cuts a long one with `…`. */
function isWrittenAs(site: CallSite, written: string): boolean {
  const plain = (text: string): string => text.replace(/\s/g, "").replaceAll("'", '"');
  const [callee, wanted] = [plain(site.callee), plain(written)];
  return (
    wanted === callee ||
    (wanted.endsWith("…") && callee.startsWith(wanted.slice(0, -1))) ||
    (wanted.startsWith(`${callee}(`) && /^\((?:[^()]|\([^()]*\))*\)$/.test(wanted.slice(callee.length)))
  );
}

function linksTo(from: Definition, target: Definition, { statement, at }: CallSite, program: Program): PythonLink[] {
  const link = { from, level: "declared", overrides: [], home: from, statement, at } as const;
  if (target.scope.kind !== "class") return [{ ...link, to: target, kind: "call" }];
  const initializer = program.hierarchy.method(program.hierarchy.of(target), "__init__");
  return [
    { ...link, to: target, kind: "construct" },
    ...(initializer ? [{ ...link, to: initializer, kind: "call" } as const] : []),
  ];
}
