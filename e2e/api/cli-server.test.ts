import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { Shell } from "../support/cli";

async function freeUrl() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return `http://127.0.0.1:${port}`;
}

it("starts the Hall where commands call it, applies a setting, and stops it", async () => {
  const [url, folder] = [await freeUrl(), await makeDataFolder()];
  const theirs = { DATABASE_URL: "file:./dev.db", LLM_BASE_URL: `${url}/v1`, LLM_MODEL: "theirs" };
  const shell = new Shell(url, { ...folder.env, ...theirs });
  onTestFinished(async () => {
    await shell.run("mycelium down");
    await folder.remove();
  });

  // The start that finds the folder taken waits for the other.
  const starts = await Promise.all([1, 2].map(() => shell.json("mycelium up --json")));
  expect(starts).toContainEqual({ url, pid: starts[0].pid, started: true });
  expect(starts[1]).toMatchObject({ url, pid: starts[0].pid });
  expect(await shell.json("mycelium up --json")).toMatchObject({ url, started: false });
  await shell.ok("mycelium config set negotiation.n_steps 30");
  expect(await shell.ok("mycelium config get negotiation.n_steps")).toBe("30\n");
  expect(await shell.ok("mycelium config apply")).toContain("negotiation.n_steps");
  expect(await shell.ok("mycelium up")).toContain(
    `Database: embedded (the default)\nLanguage model: theirs at ${new URL(url).host} (from LLM_BASE_URL, LLM_MODEL)`,
  );
  await shell.ok("mycelium config set llm.enabled off && mycelium config apply");
  expect(await shell.ok("mycelium doctor")).toMatch(
    /is ignored[^]*model: off \(from config.toml\)/,
  );
  expect(await shell.ok("mycelium config unset llm.enabled")).toContain("Removed llm.enabled");

  expect(await shell.json("mycelium down --json")).toMatchObject({ stopped: true });
  expect(await shell.run("mycelium doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("mycelium up"),
  });
});

it("lets an edit pass in silence while the Hall is down", async () => {
  const shell = new Shell(await freeUrl());
  const input = JSON.stringify({ tool_name: "Write", tool_input: { file_path: "a.ts" } });
  expect(await shell.run("mycelium hook", { input })).toEqual({ code: 0, stdout: "", stderr: "" });
});

it("does not stop a process just because a stale record names it", async () => {
  const url = await freeUrl();
  const shell = new Shell(url);
  const bystander = shell.start("echo $$; exec sleep 600");
  await expect.poll(() => bystander.output.stdout).toContain("\n");
  const pid = Number(bystander.output.stdout);
  shell.write("data/hall/server.json", JSON.stringify({ pid, url }));

  expect(await shell.json("mycelium down --json")).toEqual({ stopped: false });
  expect(process.kill(pid, 0)).toBe(true);
});

it("names a bad setting, when it is set and when it keeps the Hall from starting", async () => {
  const shell = new Shell(await freeUrl());
  const named = { code: 1, stderr: expect.stringContaining("negotiation.n_steps") };
  expect(await shell.run("mycelium config set negotiation.n_steps many")).toMatchObject(named);

  shell.write("data/config.toml", "[negotiation]\nn_steps = 0\n");
  expect(await shell.run("mycelium up")).toMatchObject(named);
});
