import path from "node:path";

const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");

const SECTION = /^\s*\[([\w.-]+)(?:\s+"(.*)")?\]/;
const ENTRY = /^\s*([\w-]+)\s*=\s*((?:"(?:\\.|[^"\\])*"|\\.|[^"\\#;])*)/;

/**
 * The first value of each key in a repository's own config file, as git itself writes them. It is
 * for the hook, which has no time to run git, and follows no `include`.
 */
export function readGitConfig(commonDir: string): Map<string, string> {
  const file = path.join(commonDir, "config");
  const values = new Map<string, string>();
  let section = "";

  for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n") : []) {
    const [, heading, subsection] = SECTION.exec(line) ?? [];
    if (heading) section = heading.toLowerCase() + (subsection ? `.${subsection}` : "");

    const [, name, value = ""] = ENTRY.exec(line) ?? [];
    const key = `${section}.${name?.toLowerCase()}`;
    if (name && !values.has(key)) values.set(key, value.trim().replace(/\\(.)|"/g, "$1"));
  }
  return values;
}
