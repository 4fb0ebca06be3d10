import type { CodeInventory } from "../../model/inventory.js";
import type { InventoryContext } from "../rules/inventory.js";

export function extensionPoints(_context: InventoryContext): Partial<CodeInventory> {
  return {};
}
