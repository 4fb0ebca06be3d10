import { Analysis } from "../../src/analysis/analysis.js";
import { inventoryOf } from "../../src/analysis/inventory.js";
import { effectiveSettings } from "../../src/contract/settings.js";
import { PythonProject } from "../../src/python/project.js";
import { sourcesOf } from "./fixture.js";

const short = (id: string | null) => id?.replace(/.*::/, "") ?? "-";
const tail = (text: string | null) => (text ? `: ${text}` : "");

/** The inventory of a fixture, one line for each row. */
export async function rowsOf(fixture: string) {
  const settings = effectiveSettings({}, {});
  const found = inventoryOf(new Analysis(new PythonProject(await sourcesOf(fixture), settings), settings));
  return {
    models: found.models.map(
      ({ unit, table, fields, refers }) =>
        `${short(unit)} in ${table}: ${fields.join(" ")}${refers.length > 0 ? ` -> ${refers.map(short).join(" ")}` : ""}`,
    ),
    tasks: found.tasks.map(({ name, handler, schedule }) => `${name} -> ${short(handler)}${tail(schedule)}`),
    commands: found.commands.map(({ name, handler, help }) => `${name} -> ${short(handler)}${tail(help)}`),
    services: found.services.map(({ kind, name }) => `${kind} ${name}`),
    extensions: found.extensions.map(({ name, implementers }) => `${name}: ${implementers.map(short).join(" ")}`),
  };
}
