import { parseIni } from "../../workspace/ini.js";
import { type Manifest, normalisedName, onPath, plugInsIn, SCRIPT_GROUPS, scriptsIn } from "./manifest.js";

export function readSetupCfg(path: string, text: string): Manifest {
  const entries = parseIni(text, "configparser");
  const values = new Map(
    entries.map((entry) => [
      `${entry.section} ${entry.key.toLowerCase().replaceAll("-", "_")}`,
      entry.values.map((each) => each.text),
    ]),
  );
  const lines = (section: string, key: string): string[] => (values.get(`${section} ${key}`) ?? []).map(bare);
  const packageDir = lines("options", "package_dir").flatMap((line) => {
    const [, name = "", folder] = /^([\w.]*)\s*=\s*(.+)/.exec(line) ?? [];
    return folder ? [{ name, folder }] : [];
  });
  return {
    path,
    name: lines("metadata", "name")[0] ?? null,
    description: (values.get("metadata description") ?? values.get("metadata summary"))?.join(" "),
    // pbr leaves out `options.`.
    scripts: SCRIPT_GROUPS.flatMap((group) =>
      scriptsIn([...lines("options.entry_points", group), ...lines("entry_points", group)]),
    ),
    plugIns: entries
      .filter(({ section }) => /^(options\.)?entry_points$/.test(section))
      .flatMap(({ key, values: written }) =>
        plugInsIn(key.replace(/^(console|gui)-/, "$1_"), scriptsIn(written.map((each) => bare(each.text)))),
      ),
    requires: lines("options", "install_requires").map(normalisedName),
    hasUnreadScripts: lines("options", "entry_points").length > 0,
    importRoots: [...packageDir, ...lines("options.packages.find", "where").map(onPath)],
    compiled: [],
  };
}

/** People add comments and quotes as they would in TOML. No name, folder or target holds either. */
function bare(line: string): string {
  return line.replace(/\s[#;].*|["']/g, "").trim();
}
