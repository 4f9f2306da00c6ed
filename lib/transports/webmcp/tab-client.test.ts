import { expect, test } from "vitest";
import { listMemoryHistory } from "@/lib/modules/memory/contract";
import { write } from "@/lib/modules/memory/testing/room-files";
import { useSharedHall } from "@/lib/testing/use-hall";
import { openTabClient } from "./tab-client";
import { memoryRead, memoryWrite } from "@/lib/transports/tools/memory-tools";
import { runTool } from "@/lib/transports/tools/run-tool";

const app = useSharedHall();

test("the agent in a member's tab replaces its own words unread, and never the member's", async () => {
  const room = await app.newRoom();
  const openTab = (onNotice) => ({
    ...openTabClient({ room: room.name, handle: "ada" }, onNotice),
    call: (operation, input, identity) =>
      app.call(operation, input, { ...identity, door: "webmcp" }),
  });
  const save = (more = {}) => runTool(memoryWrite, { key: "a", text: "Agent", ...more }, openTab);
  await write(app, room, "a", "The person's words", { created_by: "ada" });

  expect(await save()).toMatchObject({ error: { code: "conflict" } });
  const { hash } = await runTool(memoryRead, { key: "a" }, openTab);
  expect([await save({ hash }), await save()]).toMatchObject([{ version: 2 }, { version: 3 }]);

  const { entries } = await app.call(listMemoryHistory, { room: room.name, key: "a" });
  expect(entries[0]).toMatchObject({ by: "ada", remark: "by an agent in the browser" });
});
