import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { importTasks } from "@/lib/modules/plan/contract";
import { oneLine } from "@/lib/platform/text/one-line";
import { action, type Cli } from "../cli";
import { readText } from "../input/read-text";

interface Options {
  readonly file?: string;
  readonly inOrder?: boolean;
}

const FORMATS = { checklist: "checklist", backlog: "Backlog.md folder", beads: "Beads export" };

/** What a folder may hold, the likeliest first. */
const SINGLE_FILES = ["tasks.md", "issues.jsonl", ".beads/issues.jsonl"];
const BACKLOG_FOLDERS = [".", "backlog", ".backlog"];
const BACKLOG_PARTS = ["tasks", "completed", "drafts", "archive/tasks"];

export function addImportCommand(plan: Command): void {
  plan
    .command("import <path>")
    .description("add the tasks of a markdown checklist, a Backlog.md folder or a Beads export")
    .option("-f, --file <slug>", "the plan file to put them in; by default, named after the source")
    .option(
      "--in-order",
      "each task of a checklist waits on the one before; [P] tasks run together",
    )
    .action(action(run));
}

async function run(cli: Cli, given: string, { file, inOrder }: Options): Promise<void> {
  const { root, paths } = findSource(given);
  const files = [];
  for (const each of paths) {
    // The archive is only counted.
    const text = each.startsWith("archive/")
      ? ""
      : await readText(root ? path.join(root, each) : each);
    files.push({ path: each, text });
  }

  const name = nameOf(path.resolve(root ?? ".", paths.length === 1 ? (paths[0] ?? "") : "."));
  const input = { room: cli.room, handle: cli.handle, name, files, slug: file, in_order: inOrder };
  const report = await cli.client.call(importTasks, input);

  const { format, slugs, added, open, existing, not_carried } = report;
  const into = slugs.map((slug) => `plan/${slug}.md`).join(", ");
  cli.show(report, [
    added > 0
      ? `Added ${added} from the ${FORMATS[format]} to ${into}: ${open} open, ${added - open} closed.`
      : "Added nothing.",
    existing > 0 && `Already in the plan, and left as they are: ${existing}.`,
    not_carried.length > 0 && "Not carried:",
    ...not_carried.map(({ what, count, examples }) => {
      const more = count > examples.length ? `, ${count} in all` : "";
      return oneLine(`${what} (${examples.join(", ")}${more})`).replace(/^/, "  ");
    }),
    cli.next("plan tasks --ready"),
  ]);
}

/** The files to send, relative to `root`. Without a root, the one file is as it was named. */
function findSource(given: string): { root?: string; paths: string[] } {
  if (!fs.statSync(given, { throwIfNoEntry: false })?.isDirectory()) return { paths: [given] };

  for (const root of BACKLOG_FOLDERS.map((folder) => path.join(given, folder))) {
    if (!isFolder(path.join(root, "tasks"))) continue;
    const paths = BACKLOG_PARTS.flatMap((part) => listMarkdown(root, part));
    if (paths.length > 0) return { root, paths };
  }
  const single = SINGLE_FILES.find((name) => fs.existsSync(path.join(given, name)));
  const paths = single ? [single] : listMarkdown(given, ".");
  if (paths.length > 0) return { root: given, paths };
  throw new CliError(
    `${given} has no tasks.md, no Backlog.md tasks and no issues.jsonl. Name the file itself.`,
  );
}

function listMarkdown(root: string, folder: string): string[] {
  if (!isFolder(path.join(root, folder))) return [];
  return fs
    .readdirSync(path.join(root, folder), { withFileTypes: true })
    .filter(
      (entry) => entry.isFile() && /\.md$/i.test(entry.name) && !/^readme\.md$/i.test(entry.name),
    )
    .map(({ name }) => path.posix.join(folder, name))
    .sort();
}

function isFolder(folder: string): boolean {
  return fs.existsSync(folder) && fs.statSync(folder).isDirectory();
}

/** Every feature of spec-kit and OpenSpec has a `tasks.md`, so its folder names it. */
function nameOf(source: string): string {
  const { name, dir } = path.parse(source);
  return (/^(tasks|-)$/i.test(name) && path.basename(dir)) || name;
}
