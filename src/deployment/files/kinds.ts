/** What a path says of a deployment file. A cached verdict loads this, so it imports no parser. */

import type { Interest } from "../../workspace/listing.js";

const TEMPLATE_SUFFIX = /\.(j2|jinja2?|tm?pl|template|in|erb)$/;
const VENDORED = /(^|\/)(_?vendor(ed)?|third[-_]?party|site-packages|node_modules)\//;
const SIDE_FOLDER =
  /(^|\/)(examples?|samples?|demos?|docs?|benchmarks?|testdata|fixtures|tutorials?|\.(?!docker\/|deploy|k8s\/)[^/]+)\//i;
const DEVELOPMENT_WORD =
  /(^|[^a-z])(dev|devel|develop|development|devcontainer|local|debug|tests?|testing|e2e|ci|lint|docs|playwright|cypress|override)($|[^a-z])/i;
const DEPLOYMENT_FOLDER =
  /(^|\/)\.?(k8s|kube\w*|kustomize|manifests?|helm|charts?|openshift|deploy\w*|docker\w*|compose|containers?|infra\w*|(dev)?ops|prod\w*|s?bin|scripts?|ci|etc|rootfs|services\.d|s6[\w.-]*)\//i;

/** The first that matches. A file of the last three kinds is one only if its text says so too. */
const KINDS = [
  ["ci", /^(\.github\/workflows\/[^/]+|\.gitlab-ci|\.gitlab\/.+|\.circleci\/config|\.travis|azure-pipelines)\.ya?ml$/],
  ["tox", /(^|\/)tox\.ini$/],
  ["task-table", /(^|\/)(pyproject|tox)\.toml$/],
  ["makefile", /(^|\/)(GNUm|M|m)akefile$/],
  ["compose", /(^|\/)((docker-|podman-)?compose([.-][^/]*)?|[^/]*[.-]compose|production|prod)\.ya?ml$/],
  ["dockerfile", /(^|\/)((Docker|Container)file([._-](?!.*(ignore|\.(md|py|txt|sh))$)[^/]*)?|[^/]+\.[Dd]ockerfile)$/],
  ["procfile", /(^|\/)Procfile(\.(?!windows|md)[^/]+)?$/],
  ["s6", /(^|\/)((s6-rc\.d|services\.d|s6|service|sv)\/[^/]+\/(run|up)|cont-init\.d\/[^/]+)$/],
  ["systemd", /\.service$/],
  ["ini", /\.(ini|conf)$/],
  ["yaml", /\.ya?ml$/],
] as const;

export type DeploymentKind = (typeof KINDS)[number][0];

export function kindOf(path: string): DeploymentKind | undefined {
  const plain = path.replace(TEMPLATE_SUFFIX, "");
  const kind = KINDS.find(([, pattern]) => pattern.test(plain))?.[0];
  if (kind === undefined || kind === "ci") return kind;
  if (VENDORED.test(path) || SIDE_FOLDER.test(path)) return undefined;
  if (kind === "tox" || kind === "task-table" || kind === "makefile")
    return plain === path && !/(^|\/)tests?\//.test(path) ? kind : undefined;
  // An image's own folders, such as /usr/local, say nothing of its purpose.
  if (isForDevelopment(path.replace("usr/local/", ""))) return undefined;
  // To look at every YAML file would mean reading whole folders of data.
  const isLikely = !path.includes("/") || DEPLOYMENT_FOLDER.test(path) || /deploy|cronjob|statefulset/i.test(path);
  return kind !== "yaml" || isLikely ? kind : undefined;
}

export function hasTemplateSuffix(path: string): boolean {
  return TEMPLATE_SUFFIX.test(path);
}

/** For a path, or for the name of a stage, a profile or a branch. */
export function isForDevelopment(name: string): boolean {
  return DEVELOPMENT_WORD.test(name);
}

/** The files that declare something, and those that a command may lead to. */
export function interestIn(path: string): Interest {
  // Most paths are a language's sources, and one test settles them.
  if (/\.(py|js|ts|html|png|po|mo|rst|md|txt|json)$/.test(path)) return false;
  const hasNoSuffix = /(^|\/)[^./]+$/.test(path) && (path.split("/").length <= 2 || DEPLOYMENT_FOLDER.test(path));
  const mayBeNamed = (hasNoSuffix || /\.(sh|bash|timer|ini)$|Dockerfile[^/]*$/.test(path)) && !VENDORED.test(path);
  return (mayBeNamed || kindOf(path) !== undefined) && "if-plain";
}
