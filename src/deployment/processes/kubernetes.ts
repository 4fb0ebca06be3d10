import type { Lifetime } from "../../contract/inventory.js";
import { inFolder, onHost } from "../../model/runtime-paths.js";
import { parseYaml, type YamlValue } from "../files/yaml.js";
import { literalWord } from "../shell/words.js";
import { type Declarations, withEnvironment } from "./declarations.js";

const TEMPLATE = ["spec", "template", "spec"];
/** Where each kind of workload keeps its pod. */
const WORKLOADS = new Map<string, [pod: string[], lifetime: Lifetime | null]>([
  ["Deployment", [TEMPLATE, "long-running"]],
  ["DeploymentConfig", [TEMPLATE, "long-running"]],
  ["StatefulSet", [TEMPLATE, "long-running"]],
  ["DaemonSet", [TEMPLATE, "long-running"]],
  ["ReplicaSet", [TEMPLATE, "long-running"]],
  ["Job", [TEMPLATE, "one-off"]],
  ["CronJob", [["spec", "jobTemplate", ...TEMPLATE], "scheduled"]],
  ["Pod", [["spec"], null]],
]);

export const WORKLOAD_LINE = new RegExp(`^(?: {0,2}- | {2})?kind: *["']?(${[...WORKLOADS.keys()].join("|")})\\b`, "m");

export function readKubernetes(text: string, path: string, declarations: Declarations): void {
  for (const resource of parseYaml(text).flatMap((document) => [document, ...document.at("items").items])) {
    const [keys, lifetime = null] = WORKLOADS.get(resource.at("kind").text ?? "") ?? [];
    if (!keys) continue;
    const add = (container: YamlValue, name: string | undefined, own: Lifetime | null): void => {
      const image = container.at("image");
      if (declarations.addImage(image.text ?? "", { path, line: image.line })) return;
      const words = [...container.at("command").items, ...container.at("args").items].map(({ text = "", line }) =>
        literalWord(text, { path, line }),
      );
      const environment = container
        .at("env")
        .items.map((each) => [each.at("name").text ?? "", each.at("value").text] as const);
      const runtime = withEnvironment(inFolder(onHost(path), container.at("workingDir").text), environment);
      declarations.addCommand(words, { name: name ?? null, lifetime: own, runtime, isIncidental: true });
    };
    const pod = resource.at(...keys);
    const containers = pod.at("containers").items;
    for (const each of pod.at("initContainers").items)
      add(each, each.at("name").text, each.at("restartPolicy").text === "Always" ? "long-running" : "start-up");
    for (const each of containers)
      add(each, (containers.length === 1 ? resource.at("metadata", "name") : each.at("name")).text, lifetime);
  }
}
