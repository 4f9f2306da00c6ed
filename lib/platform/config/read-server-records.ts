import path from "node:path";
import { errorCode } from "@/lib/platform/errors/system-error";

// The hook runs this on every edit, so it loads no schema and no more of Node than it must.
const { readdirSync, readFileSync } = process.getBuiltinModule("node:fs");

const RECORD_NAME = /^server(-[\w-]+)?\.json$/;

/** A server that has started on a data folder. It outlives a kill, so it may be stale. */
export interface ServerRecord {
  readonly pid: number;
  readonly url: string;
}

export interface StoredRecord extends ServerRecord {
  readonly file: string;
  readonly host?: string;
}

/**
 * Those whose processes run come first, then the newest. The others are not left out, because a
 * sandbox can hide a process from its reader.
 */
export function readServerRecords(dataDir: string): StoredRecord[] {
  const dir = path.join(dataDir, "hall");
  const records = listNames(dir)
    .filter((name) => RECORD_NAME.test(name))
    .sort()
    .reverse()
    .flatMap((name) => readRecord(path.join(dir, name)) ?? []);
  return records.sort((a, b) => Number(hasProcess(b)) - Number(hasProcess(a)));
}

export function hasProcess({ pid }: ServerRecord): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function listNames(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

function readRecord(file: string): StoredRecord | undefined {
  try {
    const { pid, url, host } = JSON.parse(readFileSync(file, "utf8")) as StoredRecord;
    return Number.isInteger(pid) && pid > 0 && URL.canParse(url)
      ? { pid, url, host, file }
      : undefined;
  } catch {
    return undefined;
  }
}

/** How a server's refusal to start begins, when another has its data folder. */
export const FOLDER_IN_USE = "Another Mycelium Hall is already running on the data folder";
