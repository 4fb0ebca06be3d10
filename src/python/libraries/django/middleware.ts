import { callsProject } from "../../../model/calls.js";
import type { Actions } from "../../../model/effects.js";
import { NOTABLE } from "../../../model/findings.js";
import type { Program } from "../../graph/program.js";
import type { Definition } from "../../link/source-file.js";
import type { CodeRule } from "../../rules/rule.js";
import { namedInSettings } from "./named-in-settings.js";
import { settingStrings } from "./settings-files.js";

const MOMENTS = new Map<string, Actions["middleware"]>([
  ["__call__", "around-request"],
  ["process_request", "before-request"],
  ["process_view", "before-view"],
  ["process_response", "after-request"],
  ["process_exception", "view-error"],
]);
const MIXIN = "django.utils.deprecation.MiddlewareMixin";

/** A hook of a class that a `MIDDLEWARE` setting lists. In a project without that setting, of a `MiddlewareMixin`. */
export const djangoMiddleware: CodeRule = {
  id: "django-middleware",
  role: "wiring",
  *find({ unit, program, sites }) {
    const action = MOMENTS.get(unit.name);
    if (!action || unit.parent?.kind !== "class" || !isHook(unit, unit.parent, program)) return;
    const highlights = sites.filter(callsProject).map(({ statement }) => statement);
    yield { effect: { kind: "middleware", action }, statements: [unit.header], weight: NOTABLE, highlights };
  },
};

function isHook(method: Definition, owner: Definition, program: Program): boolean {
  const { hierarchy, links } = program;
  const isListing = ({ setting }: { setting: string }): boolean => setting.includes("MIDDLEWARE");
  if (!settingStrings(program).some(isListing)) return hierarchy.of(owner).foreignBases.includes(MIXIN);
  return namedInSettings(program).some((named) => {
    const type = isListing(named) && named.unit.kind === "class" ? hierarchy.of(named.unit) : undefined;
    if (!type || hierarchy.method(type, method.name) !== method) return false;
    // Django itself no longer calls these two: a base of the class does, or the class's own code.
    const needsCaller = /^process_(request|response)$/.test(method.name) && named.setting !== "MIDDLEWARE_CLASSES";
    return !needsCaller || type.foreignBases.length > 0 || links.writtenTo(method).length > 0;
  });
}
