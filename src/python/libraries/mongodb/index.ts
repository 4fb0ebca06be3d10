/** pymongo, with motor and Flask-PyMongo. */

import { getOrCreate } from "../../../contract/collections.js";
import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { fixedCell } from "../../flow/cells.js";
import type { Evaluator } from "../../flow/evaluator.js";
import type { Foreign } from "../../flow/values.js";
import type { Library } from "../../rules/library.js";
import { anyOf, wholeName } from "../../rules/name-patterns.js";
import { callRule } from "../../rules/rule.js";
import { servicesOf } from "../../rules/services.js";

const MODULE = String.raw`(pymongo|motor|flask_pymongo)\.`;
const CLIENT = wholeName(String.raw`${MODULE}(\w+\.)*(\w*MongoClient|\w*MotorClient|PyMongo)`);
const DATABASE = wholeName(String.raw`${MODULE}.*\.get_(default_)?database`);
const WRITES = "(insert|update|replace)_(one|many) find_one_and_(update|replace) bulk_write";
const READS = String.raw`find find_one count_documents estimated_document_count distinct get_\w+ list_\w+ index_information
  watch server_info close start_session with_options sort limit skip to_list next batch_size hint init_app`;

function method(methods: string): RegExp {
  return wholeName(String.raw`${MODULE}.*\(\)(\.\w+)*\.${anyOf(methods)}`);
}

/** `client["shop"]["orders"]` is a collection, as `client.shop.orders` is. */
function database(flow: Evaluator, name: string): Foreign {
  const collection = flow.values.foreign("pymongo.collection.Collection()");
  return { is: "foreign", name, behaviour: { contents: flow.container("list", fixedCell([collection])) } };
}

function client(flow: Evaluator, name: string): Foreign {
  const contents = flow.container("list", fixedCell([database(flow, "pymongo.database.Database()")]));
  const members = new Map<string, Foreign>();
  const attribute = (member: string): Foreign =>
    getOrCreate(members, member, () => database(flow, `${name}.${member}`));
  return { is: "foreign", name, behaviour: { contents, attribute } };
}

const STORE = { name: "MongoDB", target: "receiver" } as const;

export const mongodb: Library = {
  values: {
    call(name) {
      if (CLIENT.test(name)) return ({ flow }) => client(flow, `${name}()`);
      return DATABASE.test(name) ? ({ flow }) => database(flow, `${name}()`) : undefined;
    },
  },
  rules: [
    callRule({ id: "document-write", role: "persistence", kind: "document-write" }, [
      { ...STORE, names: method(WRITES), action: "write", weight: MAJOR },
      { ...STORE, names: method("delete_(one|many) find_one_and_delete"), action: "delete", weight: NOTABLE },
    ]),
  ],
  // `aggregate` is left out: a pipeline can end in `$out` or `$merge`.
  harmless: wholeName(CLIENT.source, method(READS).source, String.raw`bson\..*|pymongo\.(\w+\.)?[A-Z]\w+`),
  inventory: servicesOf([
    { names: CLIENT, kind: "database", name: "MongoDB" },
    { names: /^mongoengine\.connect$|^beanie\.init_beanie$/, kind: "database", name: "MongoDB" },
  ]),
};
