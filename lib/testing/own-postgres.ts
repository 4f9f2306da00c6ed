import { type ChildProcess, execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

/** PostgreSQL refuses to run as root. */
export const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** The folder of PostgreSQL's programs: `POSTGRES_BIN`, else one on this machine that has pgvector. */
export function findPostgres(): string | undefined {
  if (process.env.POSTGRES_BIN) return process.env.POSTGRES_BIN;
  const { stdout } = spawnSync("pg_config", ["--bindir", "--sharedir"], { encoding: "utf8" });
  const [programs, shared] = stdout?.split("\n") ?? [];
  const hasVector = shared && existsSync(path.join(shared, "extension", "vector.control"));
  return hasVector ? programs : undefined;
}

/** A PostgreSQL server on a temporary folder, which may be stopped and started. It keeps its port. */
export class OwnPostgres {
  private running?: { server: ChildProcess; closed: Promise<unknown> };

  private constructor(
    private readonly programs: string,
    readonly dir: string,
    readonly port: number,
  ) {}

  static async create(programs: string): Promise<OwnPostgres> {
    const dir = await mkdtemp(path.join(os.tmpdir(), "mycelium-postgres-"));
    if (NOBODY) await chown(dir, NOBODY.uid, NOBODY.gid);
    const options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"];
    await promisify(execFile)(path.join(programs, "initdb"), [...options, dir], {
      ...NOBODY,
      cwd: dir,
    });

    const postgres = new OwnPostgres(programs, dir, await freePort());
    await postgres.start();
    return postgres;
  }

  get url() {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  async start() {
    const options = ["-D", this.dir, "-p", String(this.port), "-h", "127.0.0.1", "-k", "", "-F"];
    const server = spawn(
      path.join(this.programs, "postgres"),
      [...options, "-c", "lc_messages=C"],
      {
        ...NOBODY,
        cwd: this.dir,
        stdio: ["ignore", "ignore", "pipe"],
      },
    );
    const quit = () => server.kill("SIGQUIT");
    process.once("exit", quit);
    const closed = once(server, "close").finally(() => process.off("exit", quit));
    this.running = { server, closed };

    let log = "";
    await new Promise((resolve, reject) => {
      server.stderr.on("data", (text) => {
        log += text;
        if (log.includes("ready to accept connections")) resolve(undefined);
      });
      closed.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
    });
  }

  /** `fast` tells its clients and writes a checkpoint. `immediate` is a crash. */
  async stop(mode: "fast" | "immediate") {
    this.running?.server.kill(mode === "fast" ? "SIGINT" : "SIGQUIT");
    await this.running?.closed;
  }

  async remove() {
    await this.stop("immediate");
    await rm(this.dir, { recursive: true, force: true });
  }
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
