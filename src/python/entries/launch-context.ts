/** Finds the files, modules and objects that a command names, from its working folder. */

import { posix } from "node:path";
import { firstOf } from "../../contract/collections.js";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import { type Runtime, UNKNOWN_PART } from "../../model/deployment.js";
import { inFolder, joinPaths, mountedAt, type RuntimePaths } from "../../model/runtime-paths.js";
import type { Program } from "../graph/program.js";
import type { Named } from "../link/named.js";
import type { SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";
import type { LaunchContext, Launched, ProjectContext, Target } from "../rules/launcher.js";
import { codeRunBy } from "./scripts.js";

export interface LaunchProject extends ProjectContext {
  paths: RuntimePaths;
  manifests: readonly Manifest[];
}

export function launchContext(
  project: LaunchProject,
  runtime: Runtime,
  importPath: readonly string[] = [],
): LaunchContext {
  const { program, paths } = project;
  const variable = (name: string): string | undefined =>
    Object.hasOwn(runtime.variables, name) ? runtime.variables[name] : undefined;
  const file = (path: string): SourceFile | undefined => program.file(paths.find(path, runtime) ?? "");

  const module = (name: string): SourceFile | "unknown" | null => {
    if (name.endsWith(".py") || name.includes("/"))
      return firstOf(filesOf(name.replace(/\.py$|\/$/, "")), file) ?? "unknown";
    if (!/^[\w.-]+$/.test(name)) return "unknown";
    const own = filesOf(name.replaceAll(".", "/"));
    const roots = [...importPath, ".", ...(variable("PYTHONPATH")?.split(":") ?? [])];
    const onPath = roots.flatMap((root) =>
      own.map((each) => (root.includes(UNKNOWN_PART) ? each : posix.join(root, each))),
    );
    const mounted = firstOf(
      onPath.flatMap((each) => mountedAt(each, runtime)),
      (path) => program.file(path),
    );
    // Without mounts, a path's ending decides. That must not take `shop/utils/http.py` for `http`.
    const isImportable = (found: SourceFile | undefined): SourceFile | undefined =>
      found && `.${name}`.endsWith(`.${program.nameOf(found)}`) ? found : undefined;
    const found = mounted ?? firstOf(onPath, (each) => isImportable(file(each)));
    if (found) return found;
    const installed = program.modules.find(joinPaths(runtime.home, "_"), name, 0);
    return installed === "outside" ? null : installed === "missing" ? "unknown" : (installed.file ?? "unknown");
  };

  return {
    ...project,
    variable,
    file,
    module,
    within: (folder, more = []) =>
      launchContext(project, inFolder(runtime, folder), [...more.filter((each) => each !== undefined), ...importPath]),
    object(written, defaults = []): Launched {
      const [, name, attribute] = /^([^:]+)(?::([^.(]+))?/.exec(written ?? "") ?? [];
      const found = name === undefined ? "unknown" : module(name);
      if (!found || found === "unknown") return found;
      const named = firstOf(attribute ? [attribute] : defaults, (each) =>
        program.names.member(program.modules.of(found), each).find(({ is }) => is !== "missing" && is !== "module"),
      );
      return named ? targetOf(named, found, program) : attribute ? "unknown" : { unit: found.module, leadsTo: [] };
    },
    configuredApplication(tool) {
      const [folder] = mountedAt(".", runtime);
      const applies = ({ path, applications }: Manifest): boolean =>
        applications?.[tool] !== undefined && isAtOrBelow(folder ?? folderOf(path), folderOf(path));
      return project.manifests.findLast(applies)?.applications?.[tool];
    },
  };
}

function filesOf(stem: string): string[] {
  return [`${stem}/__init__.py`, `${stem}.py`];
}

function targetOf(named: Named, importer: SourceFile, program: Program): Target {
  const { flow } = program;
  const values = program.isLinked(importer) ? flow.settled(flow.ofNamed([named])) : [];
  const leadsTo = values.flatMap((value) => codeRunBy(value, program));
  if (named.is === "definition") return { unit: named.definition, leadsTo };
  if (named.is !== "variable") return { unit: importer.module, leadsTo };
  const { file, binding } = named;
  return { unit: file.unitOf(binding.statement), statement: binding.statement, leadsTo };
}
