import type { Program } from "../../graph/program.js";
import { argumentText, phrase } from "../../graph/unit-code.js";
import type { SourceFile } from "../../link/source-file.js";
import { callRule, MINOR, type RoleRule } from "../../rules/rule.js";

const byCall = callRule("environment", "config", [
  {
    names: /^os\.(getenv|environ\.get)$|^decouple\.config$|^environs?\.Env\(\)(\.(str|bool|int|float|list|db|url))?$/,
    weight: MINOR,
    says: (site) => `reads ${argumentText(site, 0, "key")} from the environment`,
  },
  {
    names: /^os\.environ\.setdefault$/,
    weight: MINOR,
    says: (site) => `gives ${argumentText(site, 0, "key")} a default in the environment`,
  },
]);

const indexedByFile = new WeakMap<SourceFile, Set<string | null>>();

/** Reads an environment variable, by a call or as `os.environ[name]`. */
export const environment: RoleRule = {
  id: byCall.id,
  role: byCall.role,
  *find(unit) {
    yield* byCall.find(unit);
    const indexed = namesIndexed(unit.file, unit.program);
    // A subscript does not know its statement, so the text places what the names have proved.
    for (const statement of indexed.size > 0 ? unit.statements : []) {
      const reads = unit.text(statement).matchAll(/(?<!\bdel (?:os\.)?)\benviron\[(["'](\w+)["'])\](?! ?=[^=])/g);
      for (const [, written = "", name = ""] of reads) {
        const says = `reads ${phrase(written)} from the environment`;
        if (indexed.has(name)) yield { statements: [statement], says, weight: MINOR, level: "resolved" };
      }
    }
  },
};

function namesIndexed(file: SourceFile, { names }: Program): Set<string | null> {
  let indexed = indexedByFile.get(file);
  if (!indexed) {
    const items = file.text.includes("environ[") ? file.facts.expressions.filter((expr) => expr.is === "item") : [];
    indexed = new Set(
      items.filter(({ of }) => names.foreignName(file, of) === "os.environ").map(({ index }) => file.literal(index)),
    );
    indexedByFile.set(file, indexed);
  }
  return indexed;
}
