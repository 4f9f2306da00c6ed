import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { getPlan } from "@/lib/modules/plan/contract";
import { spawnSession } from "@/lib/modules/sessions/contract";
import { ROOT } from "@/scripts/lib/run.mjs";
import { enterRoom, Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

function example(language: string, file = "docs/agents.md", position = 1): string {
  const page = readFileSync(path.join(ROOT, file), "utf8");
  return page.split(`\`\`\`${language}\n`)[position].split("```")[0];
}

async function run(command: string, args: string[]): Promise<string> {
  const env = { ...process.env, MYCELIUM_API_URL: server.url };
  return (await promisify(execFile)(command, args, { env })).stdout;
}

test("the curl example reaches an agreement and claims its task", async () => {
  const output = await run("sh", ["-ec", example("sh")]);

  expect(output).toContain("Open tasks");
  expect((await server.call(getPlan, { room: "curl-example" })).tasks).toMatchObject([
    { text: expect.stringContaining("redis"), claimed_by: "api" },
  ]);
});

test("the TypeScript example prints what its comment says", async () => {
  const source = example("ts");
  const { code } = transformSync(source, { loader: "ts" });

  const output = await run(process.execPath, ["--input-type=module", "--eval", code]);

  expect(source).toContain(`console.log(outcome); // ${output}`);
  expect(output).toContain("database=postgres");
});

test("the A2A example prints what its comment says", async () => {
  const source = example("js", "docs/a2a.md");

  const output = await run(process.execPath, ["--input-type=module", "--eval", source]);

  expect(output).toBe("scout: I know a garden.\n");
  expect(source).toContain(`// ${output}`);
});

test("the README's decision ends in a plan", async () => {
  const output = await new Shell(server.url).ok(`set -e\n${example("sh", "README.md", 3)}`, {
    cwd: ROOT,
  });

  expect(output).toMatch(/\[ \].*db: postgres.*\n.*Set up the server.*\n.*Write the migration/);
});

test("the day's walk ends with both changes landed and a question for the person", async () => {
  const shell = new Shell(server.url);
  const cwd = path.dirname(shell.write("cart/cart.js", "export const total = (sum) => sum;\n"));
  shell.write(".gitconfig", "[user]\nname = owner\nemail = owner@example.com\n");
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    ["commit", "-m", "Start"],
  ])
    shell.git(cwd, ...args);
  const page = readFileSync(path.join(ROOT, "docs/day.md"), "utf8");
  const steps = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands);

  const output = await shell.ok(`set -e\n${steps.join("").replaceAll(" && ", "\n")}`, { cwd });

  expect(output).toMatch(/conflict.*cart\.js/is);
  expect(shell.git(cwd, "show", "main:cart.js")).toContain("(sum - 5) * 1.2");
  expect(await shell.ok("mycelium digest", { cwd })).toMatch(/Paper or email receipts\?/);
});

test("the Table's example gives each task an owner", async () => {
  const { shell } = await enterRoom(server);

  const output = await shell.ok(`set -e\n${example("sh", "docs/table.md")}`);

  expect(output).toMatch(/\[ \].*Write the notes: @writer.*\n.*\[ \].*Run the tests: @tester/);
  expect(output).not.toContain("no plan agreed");
  expect(await shell.ok("mycelium session verify")).toContain("0 signed lines,");
});

test("a Table that is started with nobody at it says that it has failed", async () => {
  const { room, shell } = await enterRoom(server);
  await server.call(spawnSession, { room, needs: [{ title: "Write the notes" }] });

  expect(await shell.ok("mycelium table advance")).toMatch(/no plan agreed.*negotiate status/s);
});
