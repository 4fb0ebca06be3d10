import type { Site } from "../../graph/judge.js";
import { calleeText, phrase, type UnitCode } from "../../graph/unit-code.js";
import { classNameOf, isConstant } from "../../rules/arguments.js";
import { receiverOf } from "../../rules/registrar.js";
import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";
import { MODEL } from "./model.js";

const MANY_TO_MANY = String.raw`^django\.db\.models\.[\w.]*ManyToManyField\(\)`;
const MANAGER = String.raw`(${MODEL}(\.objects|\._default_manager|\(\)\.\w+_set)|${MANY_TO_MANY}|^django\.db\.models\.(\w+\.)?(Manager|QuerySet)(\.as_manager)?\(\))`;
/** The `update` of a row's dictionary is no query, so only calls may stand between. */
const QUERY = String.raw`${MANAGER}\.((?!a?(get|first|last)\()\w+\(\)\.)*`;
const ROW = String.raw`(${MODEL}\(\)|${MANAGER}\.(\w+\(\)\.)*a?(get|first|last|create)\(\)|^django\.shortcuts\.get_object_or_404\(\))\.`;
const FORM = String.raw`^(django\.(forms\.(models\.)?ModelForm|contrib\.auth\.forms\.\w+)|rest_framework\.serializers\.\w*ModelSerializer)\(\)\.`;

/** The model, where it is known; else what the method is called on, without the query. */
function targetOf(site: Site, { program, definition }: UnitCode): string {
  const written = calleeText(site).replace(/\.(objects|_default_manager)\b.*|\.(filter|exclude|all)\(.*|\.\w+$/, "");
  const own = written.startsWith("super(") ? definition.parent?.scope.name : undefined;
  return phrase(classNameOf(site.file, receiverOf(site), program) ?? own ?? written);
}

/** Writes through the ORM: on a model's instance, a manager, a queryset, or a form made from a model. */
export const djangoWrite = callRule("django-write", "persistence", [
  {
    names: new RegExp(`${QUERY}a?(create|get_or_create|update_or_create|bulk_create)$|(${ROW}|${FORM})a?save$`),
    weight: MAJOR,
    says: (site, unit) =>
      isConstant(site, "commit", "False") ? null : `saves ${targetOf(site, unit)} to the database`,
  },
  {
    names: new RegExp(`${QUERY}a?(bulk_)?update$|${MANY_TO_MANY}\\.a?(add|remove|set|clear)$`),
    weight: MAJOR,
    says: (site, unit) => `updates ${targetOf(site, unit)} in the database`,
  },
  {
    names: new RegExp(`(${QUERY}|${ROW})a?delete$`),
    weight: NOTABLE,
    says: (site, unit) => `deletes ${targetOf(site, unit)} from the database`,
  },
]);
