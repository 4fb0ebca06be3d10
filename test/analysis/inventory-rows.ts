import { Analysis } from "../../src/analysis/analysis.js";
import { inventoryOf } from "../../src/analysis/inventory.js";
import { effectiveSettings, type SettingsLayer } from "../../src/contract/settings.js";
import { PythonProject } from "../../src/python/project.js";
import { sourcesOf } from "./fixture.js";

export async function inventoryIn(fixture: string, configured: SettingsLayer = {}) {
  const settings = effectiveSettings(configured, {});
  return inventoryOf(new Analysis(new PythonProject(await sourcesOf(fixture), settings), settings));
}
