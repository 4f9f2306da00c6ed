import { describe, expect, test } from "vitest";
import { commandLineOf } from "@/scripts/lib/release/outside.mjs";
import { readCommands, readTools, routesOf } from "@/scripts/lib/release/read-interface.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { commandBreaks, routeBreaks, settingBreaks, toolBreaks } from "../released/find-breaks";
import { RELEASES } from "../released/releases";
import { Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

function newCommandLine() {
  const { home } = new Shell(server.url);
  return { home, run: commandLineOf(ROOT, home) };
}

describe.each(RELEASES)("a program written against $name", ({ readJson }) => {
  const released = readJson("interface.json.gz");

  test("has all its routes", async () => {
    const { body } = await server.request("GET", "/api/openapi.json");

    expect(routeBreaks(released.routes, routesOf(body))).toEqual([]);
  });

  test("has all its MCP tools, over HTTP and over stdio", async () => {
    const tools = await readTools({ ...newCommandLine(), checkout: ROOT, url: server.url });

    expect(toolBreaks(released.tools.http, tools.http)).toEqual([]);
    expect(toolBreaks(released.tools.stdio, tools.stdio)).toEqual([]);
  });

  test("has all its commands, with their arguments and flags", async () => {
    const names = Object.keys(released.commands).map((name) => name.replace(/^mycelium ?/, ""));
    const commands = await readCommands(newCommandLine().run, names);

    expect(commandBreaks(released.commands, commands)).toEqual([]);
  });

  test("has all its settings, with their defaults, values and variables", async () => {
    expect(await settingBreaks(released.settings, newCommandLine())).toEqual([]);
  });
});
