import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/config/paths";
import { digest } from "./digest";

const { mkdirSync, readFileSync, rmSync } = process.getBuiltinModule("node:fs");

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
    const { writeWhole } = await import("@/lib/files/write-whole");
    mkdirSync(path.dirname(this.file), { recursive: true });
    await writeWhole(this.file, `${JSON.stringify(value)}\n`, { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}

/** Empty where the file is missing or damaged. */
function readJsonFile<Value extends object>(file: string): Partial<Value> {
  try {
    return { ...(JSON.parse(readFileSync(file, "utf8")) as Value) };
  } catch {
    return {};
  }
}
