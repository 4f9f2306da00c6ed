const { readFileSync } = process.getBuiltinModule("node:fs");

export interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  /** Tells this process from an earlier one that had the same id. */
  readonly startedAt: string;
  /** The system's name for it, then its program and first argument. */
  readonly command: readonly string[];
  /** It has ended, and its parent has yet to notice. */
  readonly isZombie: boolean;
}

const MAX_DEPTH = 64;
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/;

/** This process's parent, then that one's, and so on. Empty where the system does not say. */
export function findAncestors(): ProcessInfo[] {
  const lookUp = processTable();
  const ancestors: ProcessInfo[] = [];
  let next = lookUp(process.ppid);
  while (next && ancestors.length < MAX_DEPTH) {
    ancestors.push(next);
    next = next.parent > 0 ? lookUp(next.parent) : undefined;
  }
  return ancestors;
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  return !processTable()(pid)?.isZombie;
}

function processTable(): (pid: number) => ProcessInfo | undefined {
  if (process.platform === "linux") return readProc;
  const all = process.platform === "win32" ? [] : askPs();
  return (pid) => all.find((info) => info.pid === pid);
}

function readProc(pid: number): ProcessInfo | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const nameEnd = stat.lastIndexOf(")");
    const fields = stat.slice(nameEnd + 2).split(" ");
    const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0", 2);
    return {
      pid,
      parent: Number(fields[1]),
      startedAt: fields[19] ?? "",
      command: [stat.slice(stat.indexOf("(") + 1, nameEnd), ...args],
      isZombie: fields[0] === "Z",
    };
  } catch {
    return undefined;
  }
}

function askPs(): ProcessInfo[] {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync("ps", ["-axo", "pid=,ppid=,state=,lstart=,args="], {
    encoding: "utf8",
    env: { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC", NODE_ENV: process.env.NODE_ENV },
    maxBuffer: 64 * 1024 * 1024,
  });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [, pid, parent, state = "", startedAt = "", args = ""] = PS_LINE.exec(line) ?? [];
    if (!pid) return [];
    const command = ["", ...args.split(" ", 2)];
    const isZombie = state.startsWith("Z");
    return [{ pid: Number(pid), parent: Number(parent), startedAt, command, isZombie }];
  });
}
