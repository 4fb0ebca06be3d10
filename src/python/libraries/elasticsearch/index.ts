/** Elasticsearch, and OpenSearch, whose client began as a copy. */

import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { NONE } from "../../facts/model.js";
import type { Library } from "../../rules/library.js";
import { anyOf, wholeName } from "../../rules/name-patterns.js";
import { optional } from "../../rules/operands.js";
import { type CallRow, callRule } from "../../rules/rule.js";
import { servicesOf } from "../../rules/services.js";

const ENGINES = [
  { name: "Elasticsearch", module: String.raw`elasticsearch\d?` },
  { name: "OpenSearch", module: "opensearchpy" },
].map((engine) => ({ ...engine, client: String.raw`${engine.module}\.(\w+\.)*(Async)?${engine.name}` }));
const READS = String.raw`m?search m?get get_\w+ count exists(_\w+)? scroll clear_scroll info ping explain options close health stats`;

function writes({ name, module, client }: (typeof ENGINES)[number]): CallRow<"document-write">[] {
  const method = (methods: string): RegExp => wholeName(String.raw`${client}\(\)(\.options\(\))?\.${anyOf(methods)}`);
  const row = { name, target: optional(NONE, "index") };
  return [
    { ...row, names: method("index create update update_by_query bulk reindex"), action: "write", weight: MAJOR },
    { ...row, names: wholeName(String.raw`${module}\.helpers\.(async_)?bulk`), action: "write", weight: MAJOR },
    { ...row, names: method("delete delete_by_query"), action: "delete", weight: NOTABLE },
  ];
}

export const elasticsearch: Library = {
  rules: [callRule({ id: "document-write", role: "persistence", kind: "document-write" }, ENGINES.flatMap(writes))],
  harmless: wholeName(
    ...ENGINES.flatMap(({ module, client }) => [
      client,
      // `indices.close` shuts an index.
      String.raw`${client}\(\)(?!\.indices\.close)(\.options\(\)|\.indices|\.cluster)*\.${anyOf(READS)}`,
      String.raw`${module}\.helpers\.(async_)?scan`,
    ]),
  ),
  inventory: servicesOf(ENGINES.map(({ name, client }) => ({ names: wholeName(client), kind: "search", name }))),
};
