import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { getHealth } from "@/lib/host/contract";
import { restore } from "@/lib/modules/backup";
import { eventually, write } from "@/lib/modules/memory/testing/room-files";
import { searchMemories } from "@/lib/modules/search/contract";
import { connectLikePsql } from "@/lib/platform/db/postgres-connect";
import { MODEL_DIR } from "@/lib/testing/data-folder";
import { findPostgres, freePort, NOBODY, OwnPostgres } from "@/lib/testing/own-postgres";
import { TestHall } from "@/lib/testing/use-hall";
import { ROOT } from "@/scripts/lib/run.mjs";

let postgres: OwnPostgres;
let databases = 0;

/** As a managed server: a certificate that no system trusts, and a role that needs TLS. */
beforeAll(async () => {
  const programs = findPostgres();
  if (!programs) throw new Error("Set POSTGRES_BIN to the programs of a PostgreSQL with pgvector.");
  postgres = await OwnPostgres.create(programs);
  await run(postgres.url, "CREATE ROLE tenant LOGIN");
  await postgres.stop("fast");

  const certify = "req -x509 -nodes -subj /CN=db.example -keyout server.key -out server.crt";
  execFileSync("openssl", certify.split(" "), { ...NOBODY, cwd: postgres.dir, stdio: "ignore" });
  appendFileSync(path.join(postgres.dir, "postgresql.conf"), "ssl = on\n");
  writeFileSync(
    path.join(postgres.dir, "pg_hba.conf"),
    "host all postgres 127.0.0.1/32 trust\nhostssl all tenant 127.0.0.1/32 trust\n",
  );
  await postgres.start();
});

afterAll(() => postgres?.remove());

async function run(url, sql) {
  const { client } = await connectLikePsql(url);
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function newDatabase(setUp = "") {
  const name = `db${++databases}`;
  await run(postgres.url, `CREATE DATABASE ${name} OWNER tenant`);
  const url = postgres.url.replace(/postgres$/, name);
  await run(url, setUp);
  return { name, url, asTenant: url.replace("postgres@", "tenant@") };
}

function newFolder(config = "") {
  const dir = mkdtempSync(path.join(os.tmpdir(), "mycelium-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(path.join(dir, "config.toml"), config);
  return { dir, env: { MYCELIUM_DATA_DIR: dir, MYCELIUM_MODEL_DIR: MODEL_DIR } };
}

async function open(env, config?) {
  const app = new TestHall(env);
  app.folder = newFolder(config);
  await app.open();
  onTestFinished(() => app.hall.close());
  return app;
}

const inUse = async (app) => (await app.call(getHealth, {})).in_use.database;

describe("another app's DATABASE_URL", () => {
  const CONTENTS = `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
                    UNION SELECT extname FROM pg_extension ORDER BY 1`;

  test.each([
    ["tables", "CREATE TABLE users (id int)"],
    ["a table named as one of ours", "CREATE TABLE messages (id int)"],
    ["tables in another schema", "CREATE SCHEMA shop; CREATE TABLE shop.orders (id int)"],
    ["Prisma", "CREATE TABLE _prisma_migrations AS SELECT '1_init' AS migration_name"],
  ])("with %s is refused untouched, naming both ways out", async (_, setUp) => {
    const { url } = await newDatabase(setUp);
    const before = await run(url, CONTENTS);
    const env = { ...newFolder().env, DATABASE_URL: url };

    await expect(open(env)).rejects.toThrow(/database\.url embedded.*MYCELIUM_DATABASE_URL/);
    await expect(restore(ROOT, env, "hall.tar.gz", true)).rejects.toThrow("not been touched");

    expect(await run(url, CONTENTS)).toEqual(before);
  });

  test("is shared when that is meant, and then opens from the bare variable too", async () => {
    const { url, name } = await newDatabase("CREATE TABLE users (id int)");
    const place = `PostgreSQL at 127.0.0.1:${postgres.port}/${name}`;

    const meant = await open({ MYCELIUM_DATABASE_URL: url });
    expect(await inUse(meant)).toBe(`${place} (from MYCELIUM_DATABASE_URL)`);
    expect(await inUse(await open({ DATABASE_URL: url }))).toBe(`${place} (from DATABASE_URL)`);
  });

  test("gives way to the database in config.toml", async () => {
    const [theirs, ours] = [await newDatabase("CREATE TABLE users ()"), await newDatabase()];

    const app = await open({ DATABASE_URL: theirs.url }, `database.url = "${ours.url}"`);

    expect(await inUse(app)).toContain(`${ours.name} (from config.toml)`);
  });
});

describe("a managed server", () => {
  const ELSEWHERE = "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions;";

  test("is reached wherever psql reaches it, and checked where that is asked for", async () => {
    const { asTenant } = await newDatabase();
    const usesTls = async (query) =>
      (await run(asTenant + query, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))[0];
    const trusted = `?sslmode=verify-ca&sslrootcert=${postgres.dir}/server.crt`;

    for (const query of ["", "?sslmode=allow", "?sslmode=prefer", "?sslmode=require", trusted]) {
      expect(await usesTls(query)).toEqual({ ssl: true });
    }
    await expect(usesTls("?sslmode=disable")).rejects.toThrow("no encryption");
    await expect(usesTls("?sslmode=verify-full")).rejects.toThrow("certificate");
    await expect(usesTls("?sslrootcert=system")).rejects.toThrow("certificate");
  });

  test("with pgvector outside the search path is searched by meaning", async () => {
    const { asTenant } = await newDatabase(
      `${ELSEWHERE} GRANT USAGE ON SCHEMA extensions TO tenant`,
    );
    const app = await open({ DATABASE_URL: `${asTenant}?sslmode=require` });
    const room = await app.newRoom();

    await write(app, room, "a", "We keep our data in PostgreSQL.");

    const search = { room: room.name, query: "database", mode: "semantic" };
    await eventually(async () =>
      expect(await app.call(searchMemories, search)).toMatchObject({ mode: "semantic", total: 1 }),
    );
  });

  test.each([
    ["", "CREATE EXTENSION vector"],
    [ELSEWHERE, "GRANT USAGE ON SCHEMA extensions TO tenant"],
  ])("that keeps pgvector from the role names the remedy", async (setUp, remedy) => {
    const { asTenant } = await newDatabase(setUp);

    await expect(open({ DATABASE_URL: asTenant })).rejects.toThrow(remedy);
  });
});

describe("PgBouncer", () => {
  async function throughPooler(settings) {
    const [{ name }, port] = [await newDatabase(), await freePort()];
    const file = path.join(postgres.dir, `${name}.ini`);
    const target = `host=127.0.0.1 port=${postgres.port} user=postgres`;
    const listen = `listen_addr=127.0.0.1\nlisten_port=${port}\nunix_socket_dir=\nauth_type=any`;
    writeFileSync(file, `[databases]\n${name}=${target}\n[pgbouncer]\n${listen}\n${settings}\n`);

    const pooler = spawn(process.env.PGBOUNCER ?? "pgbouncer", [file], { ...NOBODY });
    const closed = once(pooler, "close");
    onTestFinished(async () => void (pooler.kill("SIGKILL") && (await closed)));
    let log = "";
    pooler.stderr.on("data", (text) => (log += text));
    await Promise.race([closed, expect.poll(() => log).toContain("process up")]);
    return `postgres://postgres@127.0.0.1:${port}/${name}`;
  }

  test.each([
    "pool_mode=transaction",
    "pool_mode=transaction\nserver_round_robin=1",
    "pool_mode=statement",
  ])("with %j is refused at the start, with the remedy", async (settings) => {
    const url = await throughPooler(settings);
    // Leaves the pool with two idle sessions.
    await Promise.all([1, 2].map(() => run(url, "SELECT pg_sleep(0.1)")));

    await expect(open({ DATABASE_URL: url })).rejects.toThrow(/transaction mode.*direct address/);
  });

  test("in session mode serves writes", async () => {
    const url = await throughPooler("pool_mode=session");
    const app = await open({ DATABASE_URL: `${url}?sslmode=prefer` });

    await write(app, await app.newRoom(), "a", "It went through.");

    expect(await app.hall.db.prisma.memory.count()).toBe(1);
  });
});
