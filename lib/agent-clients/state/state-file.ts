import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";

const { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } =
  process.getBuiltinModule("node:fs");

/** One small fact in a file of its own, so that agents that write at once lose nothing. */
export class StateFile<Value extends object> {
  private readonly file: string;

  constructor(env: Environment, kind: string, key: readonly string[]) {
    this.file = path.join(dataDirOf(env), "cli", kind, `${digest(key)}.json`);
  }

  read(): Partial<Value> {
    return readJsonFile(this.file);
  }

  /** Only its owner may read the file, because it can hold a seat key. */
  async write(value: Value): Promise<void> {
    const { writeAtomic } = await import("@/lib/platform/files/write-atomic");
    mkdirSync(path.dirname(this.file), { recursive: true });
    await writeAtomic(this.file, `${JSON.stringify(value)}\n`, { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}

export function readStateFiles<Value extends object>(
  env: Environment,
  kind: string,
): Partial<Value>[] {
  const folder = path.join(dataDirOf(env), "cli", kind);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => readJsonFile<Value>(path.join(folder, name)));
}

/** Empty where the file is missing or damaged. */
function readJsonFile<Value extends object>(file: string): Partial<Value> {
  try {
    return { ...(JSON.parse(readFileSync(file, "utf8")) as Value) };
  } catch {
    return {};
  }
}

/**
 * Sixteen hex digits (64-bit FNV-1a) that stand for these parts in a name. It guards no secret,
 * and loading node:crypto would cost the edit hook more than all of its own work.
 */
export function digest(parts: readonly (string | number)[]): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(JSON.stringify(parts))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}
