/** Reads a project's deployment and CI files, as data. Nothing is run, and no file can fail a build. */

import { groupBy } from "../contract/collections.js";
import type { Deployment } from "../model/deployment.js";
import { onHost } from "../model/runtime-paths.js";
import type { Tree } from "../workspace/tree.js";
import { Jobs } from "./checks/jobs.js";
import { DeploymentFiles } from "./files/deployment-files.js";
import { type DeploymentKind, kindOf } from "./files/kinds.js";
import { Containers } from "./processes/containers.js";
import { Declarations } from "./processes/declarations.js";
import { readKubernetes, WORKLOAD_LINE } from "./processes/kubernetes.js";
import { PROGRAM_SECTION, readProcfile, readS6, readSupervisord, readSystemd } from "./processes/supervisors.js";
import { applicationLine } from "./processes/uwsgi.js";
import { literalWord } from "./shell/words.js";

/** `listed` is sorted, and holds all that `interestIn` asks for. */
export function readDeployment(tree: Tree, listed: readonly string[]): Deployment {
  const files = new DeploymentFiles(tree, listed);
  const byKind = groupBy(listed, kindOf);
  const pathsOf = (kind: DeploymentKind, sign?: RegExp): string[] =>
    (byKind.get(kind) ?? []).filter((path) => !sign || sign.test(files.peek(path) ?? ""));
  const readEach = (paths: readonly string[], read: (text: string, path: string, into: Declarations) => void): void => {
    for (const path of paths)
      files.readPlain(path, (text) => declarations.allOrNone(() => read(text, path, declarations)));
  };
  const declarations = new Declarations(files);
  const containers = new Containers(declarations);
  // The files that name their processes come first, since the first to lead to a command names it.
  readEach(pathsOf("procfile"), readProcfile);
  const isCompose = (path: string): boolean => /compose[^/]*$/.test(path) || /^services:/m.test(files.peek(path) ?? "");
  const composeFiles = [...pathsOf("compose").filter(isCompose), ...pathsOf("yaml", /^services:/m)];
  readEach(composeFiles, (_, path) => containers.readCompose(path));
  readEach([...pathsOf("compose", WORKLOAD_LINE), ...pathsOf("yaml", WORKLOAD_LINE)], readKubernetes);
  readEach(pathsOf("s6"), readS6);
  readEach(pathsOf("ini", PROGRAM_SECTION), readSupervisord);
  readEach(pathsOf("systemd", /^\[Service\]/m), readSystemd);
  readEach(pathsOf("dockerfile"), (_, path) => containers.readDockerfile(path));
  readEach(pathsOf("ini", /^\[uwsgi\]/m), readUwsgiFile);

  const jobs = new Jobs(files);
  for (const path of pathsOf("ci")) files.read(path, (text) => jobs.readCi(text, path));
  for (const path of pathsOf("makefile")) files.read(path, (text) => jobs.readMakefile(text, path));
  for (const path of pathsOf("tox")) files.read(path, (text) => jobs.readTox(text, path));
  for (const path of pathsOf("task-table")) files.read(path, (text) => jobs.readTaskTables(text, path));
  const { processes, services } = declarations;
  return { processes, services, jobs: jobs.all, skipped: files.skipped, snapshot: files.snapshot };
}

/** A file that no command in the repository names. */
function readUwsgiFile(text: string, path: string, declarations: Declarations): void {
  const line = declarations.followed.has(path) ? undefined : applicationLine(text);
  if (line === undefined) return;
  const words = ["uwsgi", "--ini", path].map((word) => literalWord(word, { path, line }));
  declarations.addCommand(words, { name: null, lifetime: "long-running", runtime: onHost(path) });
}
