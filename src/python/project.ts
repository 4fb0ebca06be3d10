/** What is known of a project under a user's settings before any call is followed. */

import { present } from "../contract/collections.js";
import { pathOf } from "../contract/ids.js";
import { folderOf } from "../contract/paths.js";
import { namedIn, type Settings } from "../contract/settings.js";
import { UnitFinder } from "../model/unit-finder.js";
import { isSidePath, productFiles } from "./areas.js";
import { Program } from "./graph/program.js";
import { layoutOf } from "./link/layout.js";
import type { Definition, SourceFile } from "./link/source-file.js";
import type { Sources } from "./load.js";
import type { Manifest } from "./manifests/manifest.js";

export class Survey {
  readonly program: Program;
  readonly product: SourceFile[];
  readonly manifests: Manifest[];
  readonly name: string | null;
  readonly finder: UnitFinder;
  protected readonly core: Set<SourceFile>;

  constructor(sources: Sources, settings: Settings) {
    this.product = productFiles(sources.files);
    this.manifests = sources.manifests.filter(({ path }) => !isSidePath(`${folderOf(path)}/_`, new Set()));
    this.name = this.manifests.find(({ path, name }) => !path.includes("/") && name)?.name ?? null;
    this.program = new Program(
      sources.files,
      sources.skipped,
      layoutOf(sources.manifests, this.product, sources.cython),
    );
    this.finder = new UnitFinder(this.program);
    const paths = new Set(namedIn(settings).map((id) => (id.includes("::") ? pathOf(id) : id)));
    const scripts = this.manifests.flatMap((manifest) =>
      manifest.scripts.map(({ target }) => this.program.modules.ofScript(manifest, target)),
    );
    this.core = new Set([
      ...this.product,
      ...sources.files.filter(({ path }) => paths.has(path)),
      ...scripts.flatMap((module) => (typeof module !== "string" && module.file ? [module.file] : [])),
    ]);
  }

  /** Tests, examples and vendored code stay out of the core, unless the settings name their file. */
  mayEnterCore({ file }: Pick<Definition, "file">): boolean {
    return this.core.has(file);
  }

  definition(id: string): Definition {
    return present(this.program.definition(id), `unit ${id}`);
  }
}
