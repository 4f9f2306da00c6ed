import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { install } from "./lib/install.mjs";
import { fail, ROOT, say } from "./lib/run.mjs";

const name = process.argv[2] ?? "";
if (!/^\w+$/.test(name)) fail("Usage: npm run migration -- name_of_the_change");

install();
const { findDrift, readSchema } = await import("./lib/schema-drift.mjs");
const sql = await findDrift(readSchema());
if (sql === "") fail("The migrations already match the schema.");

const time = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
const folder = path.join("prisma", "migrations", `${time}_${name}`);
mkdirSync(path.join(ROOT, folder));
writeFileSync(path.join(ROOT, folder, "migration.sql"), `${sql.trim()}\n`);
say(`Wrote ${folder}/migration.sql. Read it before you commit it.`);
