/** Images, and the services of compose files. */

import { posix } from "node:path";
import { getOrCreate } from "../../contract/collections.js";
import { folderOf } from "../../contract/paths.js";
import type { Mount } from "../../model/deployment.js";
import { inFolder, joinPaths, onHost } from "../../model/runtime-paths.js";
import { isForDevelopment } from "../files/kinds.js";
import { parseYaml, type YamlValue } from "../files/yaml.js";
import { literalWord, splitWords, type Word } from "../shell/words.js";
import { type Declarations, pairsIn, withEnvironment } from "./declarations.js";
import { type Image, Images } from "./dockerfile.js";

/** A service as one file writes it. */
interface Layer {
  path: string;
  service: YamlValue;
}

interface Field {
  path: string;
  value: YamlValue;
}

const BASE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const MOST_EXTENDS = 5;

export class Containers {
  private readonly images: Images;
  private readonly composeFiles = new Map<string, YamlValue | undefined>();

  constructor(private readonly declarations: Declarations) {
    this.images = new Images(declarations.files);
  }

  readDockerfile(path: string): void {
    const { declarations } = this;
    const image = declarations.followed.has(path) ? undefined : this.images.at(path);
    if (!image || declarations.addImage(image.base, { path, line: 1 })) return;
    const { entrypoint, command, runtime } = image;
    declarations.addCommand([...entrypoint, ...command], { name: null, lifetime: null, runtime }, command.length === 0);
  }

  readCompose(path: string): void {
    const services = (this.servicesIn(path)?.entries ?? []).map(([name]) => ({
      name,
      layers: this.layersOf(name, path),
    }));
    const awaited = services
      .flatMap(({ layers }) => fieldOf(layers, "depends_on")?.value.entries ?? [])
      .flatMap(([name, dependency]) =>
        dependency.at("condition").text === "service_completed_successfully" ? [name] : [],
      );
    const imageOf = (layers: Layer[]): string | undefined => fieldOf(layers, "image")?.value.text;
    const builders = services.filter(({ layers }) => fieldOf(layers, "build") && imageOf(layers) !== undefined);
    for (const { name, layers } of services) {
      const profiles = fieldOf(layers, "profiles")?.value.items.map(({ text = "" }) => text) ?? [];
      if (isForDevelopment(name) || (profiles.length > 0 && profiles.every(isForDevelopment))) continue;
      const builder = builders.find((other) => imageOf(other.layers) === imageOf(layers));
      const build = fieldOf(layers, "build") ?? (builder && fieldOf(builder.layers, "build"));
      this.addService(name, layers, build, awaited.includes(name));
    }
  }

  private addService(name: string, layers: readonly Layer[], build: Field | undefined, isAwaited: boolean): void {
    const { declarations } = this;
    const text = (key: string): string | undefined => fieldOf(layers, key)?.value.text;
    const [{ path, service }] = layers as [Layer];
    const built = build && this.builtImage(build);
    if (built === "development") return;
    const place = { path, line: (service.at("image").isGiven ? service.at("image") : service).line };
    if (declarations.addImage(built?.base ?? text("image") ?? "", place)) return;
    const start = built?.runtime ?? onHost(path);
    const mounted = { ...start, mounts: [...start.mounts, ...layers.toReversed().flatMap(volumesOf)] };
    const environment = layers.toReversed().flatMap((layer) => environmentOf(layer.service.at("environment")));
    const runtime = withEnvironment(inFolder(mounted, text("working_dir")), environment);
    const [entrypoint, command] = [wordsOf(fieldOf(layers, "entrypoint")), wordsOf(fieldOf(layers, "command"))];
    // A new entry point discards the image's command.
    const words = [
      ...(entrypoint ?? built?.entrypoint ?? []),
      ...(command ?? (entrypoint ? [] : built?.command) ?? []),
    ];
    if (built && !entrypoint && !command) declarations.followed.add(built.path);
    const restarts = /^(always|unless-stopped)$/.test(text("restart") ?? "");
    const lifetime = isAwaited ? "start-up" : restarts ? "long-running" : null;
    declarations.addCommand(words, { name, lifetime, runtime, isIncidental: !built });
  }

  private builtImage({ path, value }: Field): Image | "development" | undefined {
    const context = joinPaths(folderOf(path), value.text ?? value.at("context").text ?? ".");
    const dockerfile = joinPaths(context, value.at("dockerfile").text ?? "Dockerfile");
    const target = value.at("target").text?.replace(/^\$\{\w+:?-(.*)\}$/, "$1");
    if (isForDevelopment(`${dockerfile} ${target ?? ""}`)) return "development";
    return this.images.at(dockerfile, context, target?.includes("$") ? undefined : target);
  }

  /** The service itself, what it extends, and for a file that only overrides, the service of the base file. */
  private layersOf(name: string, path: string): Layer[] {
    const layers: Layer[] = [];
    for (let next = { name, path }; layers.length < MOST_EXTENDS; ) {
      const service = this.servicesIn(next.path)?.at(next.name);
      if (!service) break;
      layers.push({ path: next.path, service });
      const extended = service.at("extends");
      const [parent, file] = [extended.text ?? extended.at("service").text, extended.at("file").text];
      if (parent === undefined) break;
      next = { name: parent, path: file === undefined ? next.path : joinPaths(folderOf(next.path), file) };
    }
    const base = BASE_FILES.map((file) => joinPaths(folderOf(path), file)).find((each) =>
      this.declarations.files.paths.has(each),
    );
    const isWhole = fieldOf(layers, "build") ?? fieldOf(layers, "image");
    return isWhole || !base || base === path ? layers : [...layers, ...this.layersOf(name, base)];
  }

  private servicesIn(path: string): YamlValue | undefined {
    return getOrCreate(this.composeFiles, path, () =>
      this.declarations.files.readPlain(path, (text) => parseYaml(text)[0]?.at("services")),
    );
  }
}

function fieldOf(layers: readonly Layer[], key: string): Field | undefined {
  const fields = layers.map(({ path, service }) => ({ path, value: service.at(key) }));
  const field = fields.find(({ value }) => value.isGiven || value.isReset);
  return field?.value.isGiven ? field : undefined;
}

/** In a compose file, `$$` stands for `$`. */
function wordsOf(field: Field | undefined): Word[] | undefined {
  if (!field) return undefined;
  const { path, value } = field;
  const plain = ({ text = "" }: YamlValue): string => text.replaceAll("$$", "$");
  if (value.isList) return value.items.map((item) => literalWord(plain(item), { path, line: item.line }));
  return splitWords(plain(value), { path, line: value.line });
}

function volumesOf({ path, service }: Layer): Mount[] {
  return service.at("volumes").items.flatMap((volume) => {
    const [source = "", target = ""] = volume.text?.split(":") ?? [volume.at("source").text, volume.at("target").text];
    const isBound = source.startsWith(".") && target.startsWith("/");
    return isBound ? [{ source: joinPaths(folderOf(path), source), target: posix.resolve(target) }] : [];
  });
}

function environmentOf(environment: YamlValue): [string, string | undefined][] {
  return [
    ...environment.entries.map(([name, { text }]): [string, string | undefined] => [name, text]),
    ...environment.items.flatMap(({ text = "" }) => pairsIn(text).slice(0, 1)),
  ];
}
