/** The user's word on unknown calls, turned into declared relations. */
import { pushAll } from "../../contract/collections.js";
import type { Declaration } from "../../contract/settings.js";
import { closestMatches } from "../../contract/suggest.js";
import type { UnitFinder } from "../../model/unit-finder.js";
import type { Definition } from "../link/source-file.js";
import type { Site } from "./judge.js";
import type { Link } from "./links.js";
import type { Program } from "./program.js";
import { calleeText } from "./unit-code.js";

export interface Declared {
  sites: Set<Site>;
  links: Link[];
}

export function declare(declarations: readonly Declaration[], program: Program, finder: UnitFinder): Declared {
  const declared: Declared = { sites: new Set(), links: [] };
  for (const declaration of declarations) {
    const from = finder.require(declaration.from, "a declaration's caller");
    const targets = declaration.to.flatMap((id) => finder.require(id, "a declaration's target") ?? []);
    if (!from) continue;
    const sites = program.sitesOf(from).filter((site) => isWrittenAs(site, declaration.call));
    if (sites.length === 0) {
      const unknown = program
        .sitesOf(from)
        .filter(({ verdict }) => verdict.is === "unknown")
        .map(calleeText);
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
      declared.sites.add(site);
      pushAll(
        declared.links,
        targets.flatMap((target) => linksTo(target, site, program)),
      );
    }
  }
  return declared;
}

/** The callee alone, or with its arguments. Spaces and the kind of quote do not matter. A pack cuts a long one with `…`. */
function isWrittenAs(site: Site, written: string): boolean {
  const [callee, wanted] = [calleeText(site), written].map((text) => text.replace(/\s/g, "").replaceAll("'", '"')) as [
    string,
    string,
  ];
  return (
    wanted === callee ||
    (wanted.endsWith("…") && callee.startsWith(wanted.slice(0, -1))) ||
    (wanted.startsWith(`${callee}(`) && /^\((?:[^()]|\([^()]*\))*\)$/.test(wanted.slice(callee.length)))
  );
}

function linksTo(target: Definition, { from, file, call }: Site, program: Program): Link[] {
  const link = { from, level: "declared", overrides: [], file, statement: call.statement, at: call.at } as const;
  if (target.scope.kind !== "class") return [{ ...link, to: target, kind: "call" }];
  const initializer = program.hierarchy.method(program.hierarchy.of(target), "__init__");
  return [
    { ...link, to: target, kind: "construct" },
    ...(initializer ? [{ ...link, to: initializer, kind: "call" } as const] : []),
  ];
}
