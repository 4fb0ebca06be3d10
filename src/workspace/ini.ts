/** Reads INI files with their lines and their repeated keys. A `;` or `#` inside a value stays, as commands need. */

export interface IniEntry {
  section: string;
  key: string;
  line: number;
  /** The lines of the value that are not empty. */
  values: { text: string; line: number }[];
}

/** In `configparser`'s dialect an indented line goes on with the value above. In both, a final backslash joins lines. */
export function parseIni(text: string, dialect: "configparser" | "flat"): IniEntry[] {
  const entries: IniEntry[] = [];
  let section = "";
  let open: { indent: number; entry: IniEntry } | null = null;
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const [content, line] = [written.trim(), index + 1];
    const indent = written.length - written.trimStart().length;
    if (content === "" || /^[#;]/.test(content)) continue;
    const last = open?.entry.values.at(-1);
    if (last?.text.endsWith("\\")) last.text = `${last.text.slice(0, -1).trimEnd()} ${content}`;
    else if (open && dialect === "configparser" && indent > open.indent)
      open.entry.values.push({ text: content, line });
    else if (/^\[.+\]/.test(content)) [section, open] = [content.slice(1, content.lastIndexOf("]")), null];
    else {
      const cut = content.search(dialect === "configparser" ? /[=:]|$/ : /=|$/);
      const value = content.slice(cut + 1).trim();
      const entry = { section, key: content.slice(0, cut).trim(), line, values: value ? [{ text: value, line }] : [] };
      entries.push(entry);
      open = { indent, entry };
    }
  }
  return entries;
}

export function iniValue({ values }: IniEntry): string {
  return values.map(({ text }) => text).join(" ");
}
