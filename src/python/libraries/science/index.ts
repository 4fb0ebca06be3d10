/** numpy, pandas and torch, with the savers of scipy, joblib, safetensors and matplotlib. */

import { MAJOR } from "../../../model/findings.js";
import { isSpread } from "../../facts/model.js";
import { argumentOf } from "../../graph/arguments.js";
import { patternsOf } from "../../graph/patterns.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Library } from "../../rules/library.js";
import { allBut, allOf, wholeName } from "../../rules/name-patterns.js";
import { type CallRow, callRule } from "../../rules/rule.js";
import { servicesOf } from "../../rules/services.js";
import { mayHaveWritingMode } from "../stdlib/may-write.js";
import { keptFiles } from "../stdlib/services.js";
import { isFileOrPath, isTransient } from "../stdlib/targets.js";

type Saver = [names: RegExp, position: number, keyword: string];

/** Without a target, these return the text. */
const RENDERS: Saver[] = [
  [/^pandas\..*\.to_(csv|json)$/, 0, "path_or_buf"],
  [/^pandas\..*\.to_(html|latex|markdown|string)$/, 0, "buf"],
  [/^pandas\..*\.to_xml$/, 0, "path_or_buffer"],
  [/^pandas\..*\.to_(parquet|orc)$/, 0, "path"],
];
const SAVERS: Saver[] = [
  ...RENDERS,
  [/^pandas\..*\.to_(pickle|feather|stata)$/, 0, "path"],
  [/^pandas\..*\.to_hdf$/, 0, "path_or_buf"],
  [/^pandas\..*\.to_excel$/, 0, "excel_writer"],
  [/^pandas\.ExcelWriter$/, 0, "path"],
  [/^numpy\.(save|savez|savez_compressed|.*\.tofile)$/, 0, "file"],
  [/^(numpy\.savetxt|matplotlib\..*\.(savefig|imsave))$/, 0, "fname"],
  [/^torch\.(jit\.)?save$/, 1, "f"],
  [/^torch\.onnx\.export$/, 2, "f"],
  [/^(joblib\.dump|safetensors\.\w+\.save_(file|model))$/, 1, "filename"],
  [/^scipy\.io\.savemat$/, 0, "file_name"],
];

/** With `mmap_mode`, what is assigned to the array that these give goes to its file. */
const MAY_MAP = /^(numpy|joblib)\.load$/;

const WRITES = SAVERS.map(
  ([names, position, keyword]): CallRow<"file-write"> => ({
    names,
    action: "write",
    target: [position, keyword],
    weight: MAJOR,
    when: (site, { program }) => isFileOrPath(site.file, argumentOf(site, position, keyword), program),
  }),
);

export const science: Library = {
  rules: [
    callRule({ id: "saves-file", role: "persistence", kind: "file-write" }, WRITES),
    callRule({ id: "sql-write", role: "persistence", kind: "sql-write" }, [
      { names: /^pandas\..*\.to_sql$/, action: "write", name: tableName, weight: MAJOR },
    ]),
  ],
  harmless: wholeName(
    allBut(
      "numpy",
      String.raw`save\w* tofile dump (open_)?memmap write_array\w* DataSource f2py distutils ctypeslib testing`,
    ),
    allBut(
      "pandas",
      String.raw`to_(csv|json|html|latex|markdown|string|xml|parquet|orc|pickle|feather|stata|hdf|excel|sql|gbq|iceberg|clipboard)
        read_(sql\w*|gbq|clipboard) ExcelWriter HDFStore io savefig tofile dump`,
    ),
    // `compile` runs a compiler, and keeps what that makes.
    allBut(
      "torch",
      String.raw`\w*save\w* \w*export\w* dump\w* compile hub model_zoo tensorboard cpp_extension checkpoint profiler package
        _dynamo _inductor from_file FileStore tofile launcher run`,
    ),
    allOf(String.raw`scipy\.(stats|linalg|optimize|signal|special|interpolate|integrate|spatial|ndimage|fft)`),
    String.raw`joblib\.load|safetensors\.\w+\.load(_file)?`,
  ),
  mayWrite(site, program) {
    const saver = SAVERS.find(([names]) => foreignName(site, names));
    if (foreignName(site, MAY_MAP)) return mayMapToWrite(site, program);
    if (!saver) {
      // The mode of a memory map is `r+` unless it is given.
      const maps = foreignName(site, /^numpy\.memmap$/);
      return maps ? argumentOf(site, 2, "mode") === undefined || mayHaveWritingMode(site, 2, program) : undefined;
    }
    const target = argumentOf(site, saver[1], saver[2]);
    if (target === undefined) return isSpread(site.call) || !RENDERS.includes(saver);
    return !isTransient(site.file, target, program);
  },
  inventory: servicesOf(keptFiles(WRITES)),
};

function mayMapToWrite(site: Site, { flow }: Program): boolean {
  const mode = argumentOf(site, 1, "mmap_mode");
  if (mode === undefined) return isSpread(site.call);
  return (
    site.file.expr(mode).is !== "constant" && patternsOf(flow, site.file, mode).some((text) => !/^[rc]$/.test(text))
  );
}

function tableName(site: Site): string | undefined {
  return /^\w+$/.exec(site.file.literal(argumentOf(site, 0, "name")) ?? "")?.[0];
}
