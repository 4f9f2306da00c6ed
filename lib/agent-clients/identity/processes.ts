const { readdirSync, readFileSync, readlinkSync, statSync } = process.getBuiltinModule("node:fs");

/** Enough to find a process again, and not a later one that has its id. */
export interface ProcessId {
  readonly pid: number;
  readonly startedAt: string;
}

export interface ProcessInfo extends ProcessId {
  readonly parent: number;
  /** The system's name for it. */
  readonly name: string;
  /** Its program, then its arguments. */
  readonly args: readonly string[];
  /** It has ended, and its parent has yet to notice. */
  readonly isZombie: boolean;
}

/** What the system says of its processes. Windows says nothing. */
export interface Processes {
  /** This process's parent, then that one's, and so on. */
  ancestors(): ProcessInfo[];
  /** Those that match and have this as their current folder. */
  inFolder(folder: string, matches: (process: ProcessInfo) => boolean): ProcessInfo[];
  isAlive(process: ProcessId): boolean;
  /** Whether a key has just been pressed in its terminal. Only Linux says. */
  wasTypedIn(process: ProcessId): boolean;
}

const MAX_DEPTH = 64;
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/;
/** Linux dates a terminal's input to within 8 seconds, and a hook takes a moment to start. */
const JUST_TYPED_MS = 12_000;
const IS_LINUX = process.platform === "linux";

let ancestors: ProcessInfo[] | undefined;

export const SYSTEM: Processes = {
  ancestors: () => (ancestors ??= findAncestors()),
  inFolder: (folder, matches) =>
    listAll().filter((one) => matches(one) && folderOf(one.pid) === folder),
  isAlive({ pid, startedAt }) {
    const found = lookUp(pid);
    return found?.startedAt === startedAt && !found.isZombie;
  },
  wasTypedIn({ pid }) {
    const input = statSync(`/proc/${pid}/fd/0`, { throwIfNoEntry: false });
    return Date.now() - (input?.atimeMs ?? 0) < JUST_TYPED_MS;
  },
};

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  return !lookUp(pid)?.isZombie;
}

function findAncestors(): ProcessInfo[] {
  const all = IS_LINUX ? undefined : listAll();
  const find = (pid: number): ProcessInfo | undefined =>
    all ? all.find((one) => one.pid === pid) : readProc(pid);
  const found: ProcessInfo[] = [];
  let next = find(process.ppid);
  while (next && found.length < MAX_DEPTH) {
    found.push(next);
    next = next.parent > 0 ? find(next.parent) : undefined;
  }
  return found;
}

function lookUp(pid: number): ProcessInfo | undefined {
  return IS_LINUX ? readProc(pid) : askPs("-p", String(pid))[0];
}

function listAll(): ProcessInfo[] {
  if (!IS_LINUX) return askPs("-ax");
  return readdirSync("/proc").flatMap((name) => (Number(name) && readProc(Number(name))) || []);
}

function folderOf(pid: number): string | undefined {
  if (!IS_LINUX) return /^n(.*)/m.exec(ask("lsof", "-a", "-d", "cwd", "-Fn", "-p", `${pid}`))?.[1];
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

function readProc(pid: number): ProcessInfo | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const nameEnd = stat.lastIndexOf(")");
    const fields = stat.slice(nameEnd + 2).split(" ");
    return {
      pid,
      parent: Number(fields[1]),
      startedAt: fields[19] ?? "",
      name: stat.slice(stat.indexOf("(") + 1, nameEnd),
      args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0"),
      isZombie: fields[0] === "Z",
    };
  } catch {
    return undefined;
  }
}

function askPs(...selection: string[]): ProcessInfo[] {
  const lines = ask("ps", ...selection, "-o", "pid=,ppid=,state=,lstart=,args=").split("\n");
  return lines.flatMap((line) => {
    const [, pid, parent, state = "", startedAt = "", args = ""] = PS_LINE.exec(line) ?? [];
    if (!pid) return [];
    const ids = { pid: Number(pid), parent: Number(parent), startedAt };
    return [{ ...ids, name: "", args: args.split(" "), isZombie: state.startsWith("Z") }];
  });
}

function ask(command: string, ...args: string[]): string {
  if (process.platform === "win32") return "";
  const { stdout } = process.getBuiltinModule("node:child_process").spawnSync(command, args, {
    encoding: "utf8",
    env: {
      PATH: "/bin:/usr/bin:/usr/sbin",
      LC_ALL: "C",
      TZ: "UTC",
      NODE_ENV: process.env.NODE_ENV,
    },
    maxBuffer: 64 * 1024 * 1024,
  });
  return stdout ?? "";
}
