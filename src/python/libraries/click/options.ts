import { foreignName, NOTABLE, type RoleRule } from "../../rules/rule.js";

/** A command's options and arguments, which stand in its decorators. */
export const clickOptions: RoleRule = {
  id: "click-options",
  role: "config",
  *find(unit) {
    const [first, ...others] = unit.decorations.filter((site) =>
      foreignName(site, /^(rich_|async)?click\.(option|argument)\(\)$/),
    );
    if (first)
      yield {
        statements: [first.call.statement],
        says: "takes command-line options",
        weight: others.length > 2 ? NOTABLE : NOTABLE / 2,
        level: "resolved",
      };
  },
};
