import fs from "node:fs";
import path from "node:path";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import {
  exportRoom,
  findKeyFault,
  type ImportReport,
  importRoom,
  listMemories,
} from "@/lib/modules/memory/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { dataDirOf } from "@/lib/platform/config/paths";
import { count, quote } from "@/lib/platform/text/format";
import type { Cli } from "../cli";
import { type FolderNote, RoomFolder } from "./room-folder";

const FOLDER_NAME = ".mycelium";
const NOTES_PER_CALL = 50;
const MAX_KEYS_SHOWN = 10;

export async function exportToFolder(cli: Cli, given: string | undefined): Promise<void> {
  const { room, handle } = cli;
  const folder = new RoomFolder(chooseFolder(cli, given));
  const written: string[] = [];
  const removed: string[] = [];
  let answer;

  do {
    const held = [...folder.notes.values()].map(({ key, digest }) => ({ key, digest }));
    answer = await cli.client.call(exportRoom, {
      room,
      handle,
      held,
      lineage: [...folder.lineage],
    });
    for (const key of answer.remove) folder.remove(key);
    removed.push(...answer.remove);

    // The Hall may be somebody else's, so its keys are checked before they become paths.
    const notes = answer.write.filter(
      ({ key }) => !findKeyFault(key) && !folder.unreadable.has(key),
    );
    for (const { key, text } of notes) folder.write(key, text);
    written.push(...notes.map(({ key }) => key));
    folder.recordLineage([...answer.unchanged, ...written]);
    answer.has_more &&= notes.length > 0;
  } while (answer.has_more);

  const { unmerged } = answer;
  const total = new Set([...answer.unchanged, ...written]).size;
  const again = given === undefined ? "" : ` ${quote(given)}`;
  printAside([...folder.unreadable.values()].map((reason) => `warning: ${reason}`));
  cli.show({ room, dir: folder.dir, total, written, removed, unmerged }, [
    `Exported ${count(total, "note")} of ${room} to ${folder.dir}: ${written.length} written, ${removed.length} removed.`,
    unmerged.length > 0
      ? `Left alone, as the folder has changes that the room lacks: ${listKeys(unmerged)}. Merge them, then export again: ${cli.command(`room import${again}`)}`
      : written.length + removed.length > 0 && "Next: commit that folder.",
  ]);
}

export async function importFromFolder(cli: Cli, given: string | undefined): Promise<void> {
  const { room } = cli;
  const folder = new RoomFolder(chooseFolder(cli, given));
  if (folder.notes.size + folder.unreadable.size === 0) {
    throw new CliError(`There are no notes in ${folder.dir}. "mycelium room export" writes them.`);
  }

  const report = await sendFolder(cli, room, folder);
  cli.show({ room, dir: folder.dir, ...report }, describeImport(cli, room, folder, report));
}

/** For `connect`: the lines that say how an empty room was filled from the project, if it was. */
export async function fillFromProject(cli: Cli, room: string): Promise<string[]> {
  const dir = projectFolder(cli);
  if (findFolderFault(cli, dir, true)) return [];

  const folder = new RoomFolder(dir);
  if (folder.notes.size === 0) return [];
  if ((await cli.unnamedClient.call(listMemories, { room, limit: 1 })).length > 0) {
    return [`To merge this project's ${FOLDER_NAME}/ into ${room}: mycelium room import`];
  }
  return describeImport(cli, room, folder, await sendFolder(cli, room, folder));
}

async function sendFolder(cli: Cli, room: string, folder: RoomFolder): Promise<ImportReport> {
  const skipped = [...folder.unreadable].map(([key, reason]) => ({ key, reason }));
  const whole: ImportReport = {
    added: [],
    updated: [],
    merged: [],
    conflicts: [],
    deleted: [],
    skipped,
  };
  const keys = [...folder.notes.keys(), ...folder.unreadable.keys()].filter(
    (key) => !findKeyFault(key),
  );
  const lineage = [...folder.lineage];

  for (const [index, batch] of inBatches([...folder.notes.values()]).entries()) {
    const notes = batch.map(({ key, text }) => ({ key, text }));
    const input = { room, handle: cli.handle, notes, lineage, all_keys: index === 0 ? keys : null };
    const { skipped: refused, ...report } = await cli.client.call(importRoom, input);
    skipped.push(...refused);
    for (const list of Object.keys(report) as (keyof typeof report)[])
      whole[list].push(...report[list]);
  }
  return whole;
}

/** Oldest first, so that the latest decisions are the latest in the new room too. */
function inBatches(notes: readonly FolderNote[]): FolderNote[][] {
  const madeAt = ({ text }: FolderNote): string => /^created_at: (.*)/m.exec(text)?.[1] ?? "";
  const dated = notes.map((note) => ({ note, order: `${madeAt(note)} ${note.key}` }));

  const batches: FolderNote[][] = [];
  let bytes = Infinity;
  for (const { note } of dated.sort((a, b) => (a.order < b.order ? -1 : 1))) {
    if (bytes > LIMITS.memoryBytes || batches.at(-1)?.length === NOTES_PER_CALL) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(note);
    bytes += Buffer.byteLength(note.text);
  }
  return batches;
}

function describeImport(
  cli: Cli,
  room: string,
  folder: RoomFolder,
  report: ImportReport,
): string[] {
  const { conflicts, deleted, skipped } = report;
  const counts = (["added", "updated", "merged", "deleted"] as const)
    .filter((list) => report[list].length > 0)
    .map((list) => `${report[list].length} ${list}`);
  if (conflicts.length > 0) counts.push(`${conflicts.length} in conflict`);

  const lines = [
    `Imported ${folder.dir} into ${room}: ${counts.join(", ") || "nothing new"}.`,
    deleted.length > 0 &&
      `Deleted, as in the folder: ${listKeys(deleted)}. To undo: ${cli.command("memory restore KEY")}`,
    conflicts.length > 0 &&
      `Both texts are kept, between conflict markers, in: ${listKeys(conflicts)}. Edit each to keep what is right.`,
    ...skipped.map(({ key, reason }) => `Skipped ${key}: ${reason}`),
  ];
  return lines.filter((line) => line !== false);
}

function listKeys(keys: readonly string[]): string {
  const more = keys.length - MAX_KEYS_SHOWN;
  return keys.slice(0, MAX_KEYS_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** In the caller's own worktree, where it will be committed. */
function projectFolder({ workplace }: Cli): string {
  return path.resolve(workplace?.callerRoot ?? workplace?.root ?? ".", FOLDER_NAME);
}

function chooseFolder(cli: Cli, given: string | undefined): string {
  const dir = given === undefined ? projectFolder(cli) : path.resolve(given);
  // A project's own folder stands for the export in it.
  const isProject = [".git", FOLDER_NAME].some((name) => fs.existsSync(path.join(dir, name)));
  const chosen = given !== undefined && isProject ? path.join(dir, FOLDER_NAME) : dir;

  const fault = findFolderFault(cli, chosen, chosen !== dir || given === undefined);
  if (fault) throw new CliError(`${chosen} ${fault}. Name another folder.`);
  return chosen;
}

/** A link that the user names is theirs. One that a repository brings could lead anywhere. */
function findFolderFault(cli: Cli, dir: string, isFromProject: boolean): string | undefined {
  const stats = (isFromProject ? fs.lstatSync : fs.statSync)(dir, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory())
    return stats.isSymbolicLink() ? "is a symbolic link" : "is not a folder";

  const [folder = "", data = ""] = [dir, dataDirOf(cli.env)].map((one) => path.join(one, path.sep));
  const overlaps = folder.startsWith(data) || data.startsWith(folder);
  return overlaps ? "overlaps the Hall's data folder, where the live rooms are" : undefined;
}
