import { isProblem, listFolder, readNoteFile } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { clip } from "@/lib/platform/text/one-line";
import { readChecklist } from "./format/checklist";
import { findConflicts } from "./format/conflicts";
import { describeCycle, findCycles, isClosed, type Outline } from "./outline";
import { PLAN_FOLDER, type PlanWarning } from "./plan";
import type { PlanState } from "./state";

const MOST_OF_A_KIND = 5;
const MOST_FOLDERS = 50;
const MOST_FILES = 20;
const QUOTED_CHARACTERS = 80;

/** Whatever in the plan's folder is not read as its writer probably meant it. */
export function findWarnings({ room, outline, unreadable }: PlanState): PlanWarning[] {
  const inFiles = byOutline.get(outline) ?? findInFiles(outline);
  byOutline.set(outline, inFiles);
  return [...unreadable, ...inFiles, ...some("ignored_file", findIgnoredFiles(room))];
}

const byOutline = new WeakMap<Outline, PlanWarning[]>();

function findInFiles({ files, tasks }: Outline): PlanWarning[] {
  const cycles = findCycles(tasks, MOST_OF_A_KIND).map(
    (cycle) => `These tasks wait on each other, so none is handed out: ${describeCycle(cycle)}.`,
  );
  const unknown = tasks
    .filter((task) => task.unknown.length > 0 && !isClosed(task))
    .map(({ uid, unknown }) => `${uid} comes after ${unknown.join(", ")}, which names no task.`);
  const lookalikes = files.flatMap(({ slug, body }) => {
    const numbers = readChecklist(body).lookalikes;
    const lines = numbers.length > 0 ? body.split("\n") : [];
    return numbers.map((line) => {
      const quote = clip(lines[line - 1]?.trim() ?? "", QUOTED_CHARACTERS);
      return `${slug}:${line} looks like a task but is not read as one: "${quote}". Write it as "- [ ] text".`;
    });
  });
  const conflicts = files.flatMap(({ slug, body }) =>
    findConflicts(body).map(
      ({ start, end }) =>
        `${PLAN_FOLDER}/${slug}.md has conflict markers, in lines ${start} to ${end} of its body. A task on both sides counts once. Keep what is right, and remove the markers.`,
    ),
  );
  return [
    ...some("conflict", conflicts),
    ...some("cycle", cycles),
    ...some("unknown_reference", unknown),
    ...some("not_a_task", lookalikes),
  ];
}

/** Checklists in the folders under the plan's. */
function findIgnoredFiles(room: Room): string[] {
  const folders = [...listFolder(room.dir, PLAN_FOLDER).folders];
  const files: string[] = [];
  for (let at = 0; at < Math.min(folders.length, MOST_FOLDERS); at++) {
    const listing = listFolder(room.dir, folders[at] ?? "");
    folders.push(...listing.folders);
    files.push(...listing.files.values());
  }

  // Every reading of the plan comes here, so in a large archive only the first files are opened.
  const hasOpenTasks = (file: string, index: number): boolean => {
    if (index >= MOST_FILES) return true;
    const source = readNoteFile(room.dir, file);
    if (!source || isProblem(source)) return source !== undefined;
    return readChecklist(source.note.body).items.some(({ box }) => box === "open");
  };
  return files
    .sort()
    .filter(hasOpenTasks)
    .map(
      (file) =>
        `${file} is not part of the plan, which is the files directly in ${PLAN_FOLDER}/. Move it there, or import it.`,
    );
}

function some(kind: PlanWarning["kind"], messages: readonly string[]): PlanWarning[] {
  const more = messages.length - MOST_OF_A_KIND;
  return messages.slice(0, MOST_OF_A_KIND).map((message, index) => ({
    kind,
    message:
      more > 0 && index === MOST_OF_A_KIND - 1 ? `${message} (${more} more like it.)` : message,
  }));
}
