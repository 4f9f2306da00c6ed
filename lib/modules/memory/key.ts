import * as z from "zod";

const MAX_KEY_LENGTH = 500;
/** File systems allow 255; the rest is for the extension and a temporary file's suffix. */
const MAX_SEGMENT_BYTES = 230;

const MARKDOWN_EXTENSION = /\.md$/i;

/** Why this text cannot be a key, if it cannot. */
export function findKeyFault(key: string): string | undefined {
  if (key === "") return "must not be empty";
  if (key.length > MAX_KEY_LENGTH) return `must be at most ${MAX_KEY_LENGTH} characters`;
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(key)) return "must be one line, without control characters";
  if (key.includes("\\")) return 'must separate folders with "/", not "\\"';
  if (/^(\/|[a-z]:\/)/i.test(key)) return "must be relative to the room, such as decisions/db";

  const segments = key.split("/");
  if (segments.some((segment) => segment.trim() === "")) {
    return 'must have a name before and after each "/"';
  }
  if (segments.some(isHidden)) {
    return "must stay among the room's visible files: no part may start with a dot";
  }
  if (segments.some((segment) => new TextEncoder().encode(segment).length > MAX_SEGMENT_BYTES)) {
    return `must have at most ${MAX_SEGMENT_BYTES} bytes between slashes`;
  }
  return undefined;
}

export const keyField = z
  .string()
  .superRefine((key, context) => {
    const message = findKeyFault(key);
    if (message) context.addIssue({ code: "custom", message });
  })
  .describe("The memory's path in the room without `.md`, such as `decisions/db`.");

/** Dot files belong to other tools: git, editors, sync clients. */
export function isHidden(name: string): boolean {
  return name.startsWith(".");
}

/** The key of a file, from its path in the room; undefined unless it is markdown. */
export function keyOfFile(file: string): string | undefined {
  return MARKDOWN_EXTENSION.test(file) ? file.replace(MARKDOWN_EXTENSION, "") : undefined;
}

/** The folder that holds a key or a file; empty at the top of the room. */
export function folderOf(key: string): string {
  return key.slice(0, Math.max(0, key.lastIndexOf("/")));
}

export function nameOf(key: string): string {
  return key.slice(key.lastIndexOf("/") + 1);
}

export function joinPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}
