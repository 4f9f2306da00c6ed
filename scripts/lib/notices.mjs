import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { findInlinedFiles } from "./bundle.mjs";
import { ROOT } from "./run.mjs";

export const NOTICES_FILE = ".build/THIRD-PARTY-NOTICES.txt";

/** The build adds these to the pages by itself, without an import of ours that could be followed. */
const IN_EVERY_PAGE = ["next", "react", "react-dom", "scheduler", "tailwindcss"];

const INTRODUCTION =
  "The built server, pages, command line and workers of Mycelium Hall hold code, data or fonts of the packages below.";

/** The licence of every package that the build copies into its output. */
export async function composeNotices() {
  const folders = new Set(IN_EVERY_PAGE.map((name) => `node_modules/${name}`));
  for (const file of await findInlinedFiles()) {
    const folder = /node_modules\/(.*node_modules\/)?(@[^/]+\/)?[^/]+/.exec(file)?.[0];
    if (folder) folders.add(folder);
  }
  const notices = [...folders].toSorted().map((folder) => noticeOf(path.join(ROOT, folder)));
  return `${[INTRODUCTION, ...new Set(notices)].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}

/** @param {string} folder */
function noticeOf(folder) {
  /** @param {string} file */
  const read = (file) => readFileSync(path.join(folder, file), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map(read);
  const owner = author?.name ?? author ?? "its authors";
  const body = texts.join("\n\n") || `By ${owner}. The package holds no text of its licence.`;
  return `${name} ${version} (${license})\n\n${body}`;
}
