import { once } from "node:events";
import { afterEach, expect, it, vi } from "vitest";
import { type BrowserTool, offerTools } from "./offer-tools";
import { pageAt } from "./page-tools";

afterEach(() => vi.unstubAllGlobals());

/** The browser is the stand-in: its registry, a tab's storage, and a request that never ends. */
async function toolsOfRoomPage() {
  vi.stubGlobal("sessionStorage", { getItem: () => null, setItem: () => {} });
  vi.stubGlobal("fetch", async (_url: string, { signal }: { signal: AbortSignal }) => {
    await once(signal, "abort");
    throw signal.reason;
  });

  const tools = new Map<string, BrowserTool>();
  const { verbs, ...place } = pageAt("/rooms/shop");
  await offerTools(
    { registerTool: (tool) => void tools.set(tool.name, tool) },
    { verbs, place, signal: new AbortController().signal, onCall: () => {} },
  );
  return tools;
}

it("marks every write as destructive, and no read", async () => {
  const tools = await toolsOfRoomPage();

  const hints = ["say", "memory_write", "memory_read"].map(
    (name) => tools.get(name)!.annotations.destructiveHint,
  );
  expect(hints).toEqual([true, true, false]);
});

it("ends the request of a call that is cancelled", async () => {
  const read = (await toolsOfRoomPage()).get("memory_read")!;

  for (const signal of [AbortSignal.abort(), AbortSignal.timeout(20)]) {
    expect(await read.execute({ key: "a" }, { signal })).toMatchObject({
      error: { code: "cancelled" },
    });
  }
});
