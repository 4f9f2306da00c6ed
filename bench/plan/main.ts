// How the cost of taking and finishing a task grows with the plan, on a production server.
import { startServer } from "@/scripts/lib/launch-server.mjs";
import { Connection } from "../speed/connection";
import { awaitQuiet } from "../speed/fill-room";
import { median, timed } from "../speed/timing";
import { Writer } from "../speed/writer";

const SIZES = [200, 2000];
const TARGET = 3;
const BLOCKS = 6;
const TURNS = 12;
const HANDLE = "builder";

interface Times {
  readonly room: string;
  readonly next: number[];
  readonly done: number[];
}

/** A quarter of the tasks are done, and half wait on an earlier one. */
function writePlan(size: number): string {
  const writer = new Writer(size);
  return Array.from({ length: size }, (_, n) => {
    const box = n < size / 4 ? "x" : " ";
    const marks = `${n % 7 === 0 ? " !high" : ""}${n % 2 === 1 ? ` (after T${n >> 1})` : ""}`;
    const words = writer.sentence().split(" ").slice(0, 8).join(" ");
    return `- [${box}] T${n} ${words}${marks} <!-- t-${String(n).padStart(5, "0")} -->`;
  }).join("\n");
}

async function openRoom(hall: Connection, size: number): Promise<Times> {
  const room = `plan-${size}`;
  await hall.send("POST", "/api/rooms", { name: room });
  const items = [{ key: "plan/tasks", value: writePlan(size), created_by: "planner" }];
  await hall.send("POST", `/api/rooms/${room}/memory`, { items });
  await awaitQuiet(hall, room);
  return { room, next: [], done: [] };
}

async function takeAndFinish(hall: Connection, { room, next, done }: Times): Promise<void> {
  const post = (path: string, body: object): Promise<string> =>
    hall.send("POST", `/api/rooms/${room}/plan/tasks/${path}`, { ...body, handle: HANDLE }, HANDLE);

  let answer = "";
  next.push(await timed(async () => (answer = await post("next", {}))));
  const { uid } = JSON.parse(answer) as { uid: string };
  done.push(await timed(() => post(`${uid}/toggle`, { done: true })));
}

const server = await startServer();
const hall = new Connection(server.url);
try {
  const rooms: Times[] = [];
  for (const size of SIZES) rooms.push(await openRoom(hall, size));

  // The rooms take turns, so that a change in the machine's speed falls on both.
  for (let block = 0; block < BLOCKS; block++) {
    for (const room of rooms)
      for (let turn = 0; turn < TURNS; turn++) await takeAndFinish(hall, room);
  }

  console.log(`Medians of ${(BLOCKS - 1) * TURNS} calls, in plans of ${SIZES.join(" and ")} tasks`);
  for (const call of ["next", "done"] as const) {
    // The first block warms up.
    const [small = 0, large = 0] = rooms.map((room) => median(room[call].slice(TURNS)));
    const ratio = large / small;
    console.log(
      `${call}: ${small.toFixed(1)} ms, ${large.toFixed(1)} ms: ${ratio.toFixed(2)} times (at most ${TARGET})`,
    );
    if (ratio > TARGET) process.exitCode = 1;
  }
} finally {
  hall.close();
  await server.stop();
}
