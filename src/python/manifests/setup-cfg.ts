import { type Manifest, onPath, SCRIPT_GROUPS, scriptsIn } from "./manifest.js";

export function readSetupCfg(path: string, text: string): Manifest {
  const values = parseIni(text);
  const lines = (section: string, key: string): string[] => (values.get(`${section} ${key}`) ?? []).map(bare);
  const packageDir = lines("options", "package_dir").flatMap((line) => {
    const [, name = "", folder] = /^([\w.]*)\s*=\s*(.+)/.exec(line) ?? [];
    return folder ? [{ name, folder }] : [];
  });
  return {
    path,
    name: lines("metadata", "name")[0] ?? null,
    // pbr leaves out `options.`.
    scripts: SCRIPT_GROUPS.flatMap((group) =>
      scriptsIn([...lines("options.entry_points", group), ...lines("entry_points", group)]),
    ),
    hasUnreadScripts: lines("options", "entry_points").length > 0,
    importRoots: [...packageDir, ...lines("options.packages.find", "where").map(onPath)],
    compiled: [],
  };
}

/** People add comments and quotes as they would in TOML. No name, folder or target holds either. */
function bare(line: string): string {
  return line.replace(/\s[#;].*|["']/g, "").trim();
}

/** configparser's dialect, in which an indented line goes on with the value above. Keyed by "section key". */
function parseIni(text: string): Map<string, string[]> {
  const values = new Map<string, string[]>();
  let section = "";
  let open: { indent: number; lines: string[] } | null = null;
  for (const line of text.split(/\r\n?|\n/)) {
    const content = line.trim();
    const indent = line.length - line.trimStart().length;
    if (content === "" || /^[#;]/.test(content)) continue;
    if (open && indent > open.indent) {
      open.lines.push(content);
      continue;
    }
    const [, heading] = /^\[(.+)\]/.exec(content) ?? [];
    const [, key = "", value = ""] = /^([^=:]+)[=:]\s*(.*)$/.exec(content) ?? [];
    section = heading ?? section;
    open = heading ? null : { indent, lines: value === "" ? [] : [value] };
    if (open) values.set(`${section} ${key.trim().toLowerCase().replaceAll("-", "_")}`, open.lines);
  }
  return values;
}
