import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { expect, it } from "vitest";
import { inTurns, noteConnection } from "./turns";

it("accepts every waiting connection before long work goes on", async () => {
  let accepted = 0;
  const server = createServer((socket) => {
    noteConnection();
    accepted += 1;
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  const seen: number[] = [];
  await inTurns([20, 0, 0, 0], (callers) => {
    seen.push(accepted);
    for (let n = 0; n < callers; n++)
      connect(port, "127.0.0.1")
        .on("error", () => {})
        .resume();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
  });

  server.close();
  expect(seen.at(-1)).toBe(20);
});

it("lets a timer, like a socket, have its turn during a long loop", async () => {
  let hasFired = false;
  setTimeout(() => (hasFired = true), 20);
  function* untilItFires() {
    for (let step = 0; step < 50_000_000 && !hasFired; step++) yield step;
  }

  await inTurns(untilItFires(), () => {});

  expect(hasFired).toBe(true);
});
