import { expect, onTestFinished, test } from "vitest";
import { streamRoom } from "@/lib/host/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { followStream } from "@/lib/transports/client/follow-stream";
import { openStream } from "../support/open-stream";
import { useServer } from "../support/use-server";

const server = useServer();
const post = (room: string, content: string) =>
  server.call(postMessage, { room, sender_handle: "planner", content });
const streamOf = (room: string) => `/api/rooms/${room}/messages/stream`;

test("a room's stream carries its own new messages, as unnamed events with ids", async () => {
  const [room, other] = [await server.newRoom(), await server.newRoom()];
  await post(room, "before");
  const stream = await openStream(server, streamOf(room));

  await post(other, "elsewhere");
  const message = await post(room, "two\nlines\n\ndata: not a frame");

  await expect
    .poll(() => stream.events)
    .toEqual([{ id: expect.stringMatching(/^\d+$/), event: undefined, item: message }]);
  expect(stream.response.headers.get("cache-control")).toBe("no-cache, no-transform");
});

test("a reader that reconnects after a kill gets what it missed, once and in order", async () => {
  const room = await server.newRoom();
  const first = await openStream(server, streamOf(room));
  await post(room, "seen");
  await expect.poll(first.contents).toEqual(["seen"]);
  first.close();

  for (const content of ["one", "two", "three"]) await post(room, content);
  await server.kill();
  await server.restart();
  const second = await openStream(server, streamOf(room), first.events[0].id);
  await post(room, "live");

  await expect.poll(second.contents).toEqual(["one", "two", "three", "live"]);
});

test("the server stops cleanly under an open stream, and the client resumes by itself", async () => {
  const room = await server.newRoom();
  const heard: unknown[] = [];
  const connections: boolean[] = [];
  const reading = new AbortController();
  onTestFinished(() => reading.abort());
  void followStream(
    server.client,
    streamRoom,
    { room },
    {
      signal: reading.signal,
      onItem: (item) => heard.push(item.content),
      onConnection: (isConnected) => connections.push(isConnected),
    },
  );
  await expect.poll(() => connections).toEqual([true]);

  expect(await server.stop()).toBe(0);
  await server.start();
  await post(room, "while reconnecting");

  await expect.poll(() => heard).toEqual(["while reconnecting"]);
  expect(connections).toContain(false);
});

test("concurrent posts reach every reader in one order", async () => {
  const room = await server.newRoom();
  const readers = [
    await openStream(server, streamOf(room)),
    await openStream(server, "/api/stream"),
  ];
  const sent = Array.from({ length: 120 }, (_, index) => `message ${index}`);

  await Promise.all(sent.map((content) => post(room, content)));

  readers.push(await openStream(server, streamOf(room), "0"));
  for (const reader of readers) await expect.poll(() => reader.contents().length).toBe(120);
  expect(readers[0].contents().toSorted()).toEqual(sent.toSorted());
  expect(readers[1].contents()).toEqual(readers[0].contents());
  expect(readers[2].contents()).toEqual(readers[0].contents());
});

test("a position beyond the log, from a database since deleted, still gets what is new", async () => {
  const room = await server.newRoom();
  const stream = await openStream(server, streamOf(room), "999999999");

  await post(room, "new");

  await expect.poll(stream.contents).toEqual(["new"]);
});

test("a Last-Event-ID that is not one is refused", async () => {
  const answer = await server.request("GET", "/api/stream", undefined, { "last-event-id": "x" });

  expect(answer).toMatchObject({ status: 422, body: { fields: ["last_event_id"] } });
});

test("deleting a room says so and ends its stream", async () => {
  const room = await server.newRoom();
  const stream = await openStream(server, streamOf(room));

  await server.request("DELETE", `/api/rooms/${room}`);

  await stream.ended;
  expect(stream.events.at(-1)?.item).toEqual({ type: "room_deleted", room_name: room });
});
