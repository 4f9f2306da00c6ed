import fs from "node:fs";
import path from "node:path";
import iconv from "iconv-lite";
import { vi } from "vitest";
import type { Room } from "@/lib/modules/rooms";
import { readEntries } from "@/lib/platform/bus/log";
import type { TestHall } from "@/lib/testing/use-hall";
import { listMemories, writeMemories } from "../operations";

export function putFile(room: Pick<Room, "dir">, file: string, content: string | Buffer) {
  const target = path.join(room.dir, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, content);
}

export function readBytes(room: Pick<Room, "dir">, file: string) {
  return fs.readFileSync(path.join(room.dir, file));
}

export function readText(room: Pick<Room, "dir">, file: string) {
  return readBytes(room, file).toString();
}

/** Every file in the room, hidden ones included. */
export function listFiles(room: Pick<Room, "dir">) {
  return fs
    .readdirSync(room.dir, { recursive: true, encoding: "utf8" })
    .filter((file) => fs.lstatSync(path.join(room.dir, file)).isFile())
    .sort();
}

export async function write(app: TestHall, room: Room, key: string, value: unknown, more = {}) {
  const items = [{ key, value, created_by: "planner", ...more }];
  return (await app.call(writeMemories, { room: room.name, items }))[0];
}

/** From the index alone: unlike a read by key, a list does not look at the disk. */
export async function indexed(app: TestHall, room: Pick<Room, "name">) {
  const memories = await app.call(listMemories, { room: room.name, limit: 1000 });
  return memories.sort((a, b) => (a.key < b.key ? -1 : 1));
}

export async function published(app: TestHall, room: Room, type: string) {
  const items = [];
  for (let after = 0, hasMore = true; hasMore;) {
    const page = await readEntries(app.hall.db, { room: room.name }, after);
    items.push(...page.entries.map(({ data }) => JSON.parse(data)));
    [after, hasMore] = [page.entries.at(-1)?.id ?? 0, page.hasMore];
  }
  return items.filter((item) => item.type === type);
}

export function eventually<T>(check: () => Promise<T> | T) {
  return vi.waitFor(check, { timeout: 45_000, interval: 25 });
}

const crlf = (text: string) => text.replaceAll("\n", "\r\n");

/** The ways in which editors save the same text. */
export const SAVED_AS: Record<string, (text: string) => Buffer> = {
  "plain UTF-8": (text) => Buffer.from(text),
  "a byte-order mark": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(crlf(text)),
  "CR alone": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-16 from Notepad": (text) => iconv.encode(`\uFEFF${crlf(text)}`, "utf16le"),
  "big-endian UTF-16": (text) => iconv.encode(`\uFEFF${text}`, "utf16be"),
  "UTF-16 without a mark": (text) => iconv.encode(text, "utf16le"),
  "UTF-32": (text) => iconv.encode(`\uFEFF${text}`, "utf32le"),
  "Windows-1252": (text) => iconv.encode(crlf(text), "win1252"),
};
