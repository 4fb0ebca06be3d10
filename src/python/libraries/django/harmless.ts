import { QUERY_READS } from "./models.js";

/** Left out: rendering, validation and signals, which run other code, and sessions, messages and caches, which store. */
const NAMES = [
  QUERY_READS,
  String.raw`django\.db\.models\.(\w+\.)*([A-Z]\w*|Model\(\)\.a?refresh_from_db|(Manager|QuerySet)\.(as_manager|from_queryset(\(\))?))`,
  String.raw`django\.db\.transaction\.atomic(\(\))?`,
  String.raw`django\.(urls(\.conf)?|conf\.urls(\.i18n|\.static)?)\.(path|re_path|url|include|reverse|reverse_lazy|resolve|register_converter|i18n_patterns|static)`,
  String.raw`django\.http\.(\w+\.)?(\w*Response\w*|Http404|QueryDict)`,
  String.raw`django\.shortcuts\.(redirect|resolve_url|a?get_(object|list)_or_404)`,
  String.raw`django\.utils\.(timezone|text|html|http|encoding|safestring|dateparse|dateformat|timesince|crypto|formats|translation)\.\w+`,
  String.raw`django\.utils\.(functional\.cached_property|decorators\.method_decorator)`,
  String.raw`django\.core\.(exceptions|validators|signing|paginator)\.\w+`,
  String.raw`django\.forms\.(\w+\.)?[A-Z]\w*`,
  String.raw`django\.views\.decorators\.(http|csrf)\.\w+(\(\))?`,
  String.raw`django\.contrib\.auth\.(get_user_model|hashers\.make_password|decorators\.\w+(\(\))?)`,
  String.raw`django\.apps\.apps\.(get_models?|get_app_configs?|is_installed)`,
  String.raw`django\.dispatch\.(dispatcher\.)?Signal`,
  String.raw`rest_framework\.(response\.Response|(exceptions|serializers|fields|relations)\.[A-Z]\w*|reverse\.reverse)`,
];

export const DJANGO_HARMLESS = new RegExp(`^(${NAMES.join("|")})$`);
