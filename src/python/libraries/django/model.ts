import { modelRule } from "../../rules/models.js";

export const MODEL = String.raw`^django\.((contrib\.gis\.)?db\.models\.(base\.)?Model|contrib\.auth\.(models|base_user)\.\w*User)`;

export const djangoModel = modelRule("django-model", {
  base: new RegExp(`${MODEL}$`),
  field: /^django\.(contrib\.\w+\.)?(db\.models|fields)\..*(Field|ForeignKey)$/,
  options: ({ inner }) => inner.find(({ scope }) => scope.name === "Meta"),
  table: "db_table",
  abstract: "abstract",
});
