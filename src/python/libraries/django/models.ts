import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { classNameOf, isConstant } from "../../graph/arguments.js";
import type { Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import { modelRule } from "../../rules/models.js";
import { callRule } from "../../rules/rule.js";

const MODEL = String.raw`^django\.((contrib\.gis\.)?db\.models\.(base\.)?Model|contrib\.auth\.(models|base_user)\.\w*User)`;
const MANY_TO_MANY = String.raw`^django\.db\.models\.[\w.]*ManyToManyField\(\)`;
const MANAGER = String.raw`(${MODEL}(\.objects|\._default_manager|\(\)\.\w+_set)|${MANY_TO_MANY}|^django\.db\.models\.(\w+\.)?(Manager|QuerySet)(\.as_manager)?\(\))`;
/** The `update` of a row's dictionary is no query, so only calls may stand between. */
const QUERY = String.raw`${MANAGER}\.((?!a?(get|first|last)\()\w+\(\)\.)*`;
const ROW = String.raw`(${MODEL}\(\)|${MANAGER}\.(\w+\(\)\.)*a?(get|first|last|create)\(\)|^django\.shortcuts\.get_object_or_404\(\))\.`;
const FORM = String.raw`^(django\.(forms\.(models\.)?ModelForm|contrib\.auth\.forms\.\w+)|rest_framework\.serializers\.\w*ModelSerializer)\(\)\.`;

/** The model, where it is known; else what the method is called on, without the query. */
function targetOf(site: Site, { program, unit }: PythonCode): string {
  const written = site.callee.replace(/\.(objects|_default_manager)\b.*|\.(filter|exclude|all)\(.*|\.\w+$/, "");
  const own = written.startsWith("super(") ? unit.parent?.name : undefined;
  return classNameOf(site.file, site.receiver, program) ?? own ?? written;
}

export const djangoModel = modelRule("django-model", {
  base: new RegExp(`${MODEL}$`),
  field: /^django\.(contrib\.\w+\.)?(db\.models|fields)\..*(Field|ForeignKey)$/,
  options: ({ inner }) => inner.find(({ name }) => name === "Meta"),
  table: "db_table",
  abstract: "abstract",
});

const SAVES = new RegExp(`${QUERY}a?(create|get_or_create|update_or_create|bulk_create)$|(${ROW}|${FORM})a?save$`);
const UPDATES = new RegExp(`${QUERY}a?(bulk_)?update$|${MANY_TO_MANY}\\.a?(add|remove|set|clear)$`);

const commits = (site: Site): boolean => !isConstant(site, "commit", "False");

/** Writes through the ORM: on a model's instance, a manager, a queryset, or a form made from a model. */
export const djangoWrite = callRule({ id: "django-write", role: "persistence", kind: "row-write" }, [
  { names: SAVES, action: "save", target: targetOf, weight: MAJOR, when: commits },
  { names: UPDATES, action: "update", target: targetOf, weight: MAJOR },
  { names: new RegExp(`(${QUERY}|${ROW})a?delete$`), action: "delete", target: targetOf, weight: NOTABLE },
]);
