import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { errorCode } from "@/lib/platform/errors/system-error";

const fs = process.getBuiltinModule("node:fs");

/** One small fact in a file of its own, so that agents that write at once lose nothing. */
export class StateFile<Value extends object> {
  private readonly file: string;

  constructor(env: Environment, kind: string, key: readonly (string | number)[]) {
    this.file = path.join(stateDirOf(env, kind), `${digest(key)}.json`);
  }

  read(): Partial<Value> {
    return readJsonFile(this.file);
  }

  /** Only its owner may read the file, because it can hold a seat key. */
  async write(value: Value): Promise<void> {
    const { writeAtomic } = await import("@/lib/platform/files/write-atomic");
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    await writeAtomic(this.file, `${JSON.stringify(value)}\n`, { mode: 0o600 });
  }

  /** Writes it unless it exists. Of several that try at once, one succeeds. */
  create(value: Value): void {
    const draft = `${this.file}.${Math.random().toString(36).slice(2)}`;
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.writeFileSync(draft, `${JSON.stringify(value)}\n`, { mode: 0o600 });
    try {
      fs.linkSync(draft, this.file);
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    } finally {
      fs.rmSync(draft);
    }
  }

  remove(): void {
    fs.rmSync(this.file, { force: true });
  }
}

export function readStateFiles<Value extends object>(
  env: Environment,
  kind: string,
): Partial<Value>[] {
  const folder = stateDirOf(env, kind);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.map((name) => readJsonFile<Value>(path.join(folder, name)));
}

export function stateDirOf(env: Environment, kind: string): string {
  return path.join(dataDirOf(env), "cli", kind);
}

/** Empty where the file is missing or damaged. */
export function readJsonFile<Value extends object>(file: string): Partial<Value> {
  try {
    return { ...(JSON.parse(fs.readFileSync(file, "utf8")) as Value) };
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
