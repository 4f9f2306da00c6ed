import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { formatBytes, LIMITS } from "@/lib/platform/config/limits";
import { readServerRecord } from "@/lib/platform/config/server-record";
import { ROOT } from "@/scripts/lib/run.mjs";
import { useServer } from "../support/use-server";

const MB = 1024 * 1024;

const server = useServer();

async function post(route: string, body: unknown, room?: string) {
  return server.request("POST", `/api/rooms/${room ?? (await server.newRoom())}/${route}`, body);
}

const names = (count: number) => Array.from({ length: count }, (_, index) => `name ${index}`);
const bytes = (count: number) => "é".padEnd(count - 1);
const search = (more: string) => post("memory/search", `{"query": "a", "more": ${more}}`);

interface Limit {
  /** As the manual words it. */
  row: string;
  refusal: number;
  attempt?: (size: number) => Promise<{ status: number; body: unknown }>;
}

/** Its type makes a new limit need a row here, and so in the manual. */
const STATED: Record<keyof typeof LIMITS, Limit> = {
  requestBytes: {
    row: "A request, except a restore",
    refusal: 413,
    attempt: (size) => post("memory/search", '{"query": "a"}'.padEnd(size)),
  },
  // The webhook's own tests send a large delivery, which needs a secret and a signature.
  webhookBytes: { row: "A GitHub delivery", refusal: 413 },
  memoryBytes: {
    row: "A memory",
    refusal: 413,
    attempt: (size) =>
      post("memory", { items: [{ key: "a", value: bytes(size), created_by: "a" }] }),
  },
  messageBytes: {
    row: "A message",
    refusal: 413,
    attempt: (size) => post("messages", { sender_handle: "a", content: bytes(size) }),
  },
  jsonDepth: {
    row: "JSON depth",
    refusal: 422,
    attempt: (depth) => search("[".repeat(depth - 1) + "]".repeat(depth - 1)),
  },
  jsonValues: {
    row: "Values in a request's JSON",
    refusal: 413,
    // The body, its room, its query and the list are values too.
    attempt: (count) => search(JSON.stringify(Array(count - 4).fill(0))),
  },
  seats: {
    row: "Seats in a session",
    refusal: 409,
    async attempt(count) {
      const [room, [last, ...others]] = [await server.newRoom(), names(count)];
      for (const agent_handle of others) await post("sessions", { agent_handle }, room);
      return post("sessions", { agent_handle: last }, room);
    },
  },
  issues: {
    row: "Issues in a session",
    refusal: 422,
    attempt: (count) =>
      post("sessions/spawn", {
        issues: Object.fromEntries(names(count).map((name) => [name, ["a"]])),
      }),
  },
  optionsPerIssue: {
    row: "Options to an issue",
    refusal: 422,
    attempt: (count) => post("sessions/spawn", { issues: { a: names(count) } }),
  },
  // The machine's own test fills a thread, which takes too long over HTTP.
  lines: { row: "Lines in a session", refusal: 409 },
};

const limits = Object.entries(LIMITS).map(([name, value]) => ({
  ...STATED[name as keyof typeof LIMITS],
  value,
  shown: name.endsWith("Bytes") ? formatBytes(value) : value.toLocaleString("en"),
}));

test.each(limits)("the manual says: $row, $shown, else $refusal", ({ row, shown, refusal }) => {
  const manual = readFileSync(path.join(ROOT, "docs", "running.md"), "utf8");

  expect(manual.replace(/ +/g, " ")).toContain(`| ${row} | ${shown} | ${refusal} |`);
});

test.each(limits.filter(({ attempt }) => attempt))(
  "$row: $shown is taken, and one more is refused",
  async ({ attempt, value, shown, refusal }) => {
    expect((await attempt!(value)).status).toBeLessThan(300);
    expect(await attempt!(value + 1)).toMatchObject({
      status: refusal,
      body: { detail: expect.stringContaining(shown), code: expect.any(String) },
    });
  },
);

describe("a body of 1 GB", () => {
  const DOORS = ["/api/rooms", "/api/rooms/any/sources/github", "/mcp", "/a2a"];
  const piece = Buffer.alloc(MB, " ");
  const chunk = Buffer.concat([Buffer.from(`${MB.toString(16)}\r\n`), piece, Buffer.from("\r\n")]);

  let pid = 0;
  beforeAll(async () => void ({ pid } = (await readServerRecord(server.dataDir))!));
  const residentMb = () => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024;

  /** A stubborn sender, as many libraries are, writes it all before it reads the answer. */
  async function upload(target: string, framing: string, isStubborn: boolean) {
    const { hostname, port, host } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    let answer = "";
    socket.setEncoding("utf8").on("data", (text) => (answer += text));
    const length =
      framing === "chunked" ? "transfer-encoding: chunked" : `content-length: ${1024 * MB}`;
    socket.write(`POST ${target} HTTP/1.1\r\nhost: ${host}\r\n${length}\r\n\r\n`);

    const before = residentMb();
    let [sentMb, grownMb] = [0, 0];
    while (sentMb < 1024 && (isStubborn || answer === "")) {
      if (!socket.write(framing === "chunked" ? chunk : piece)) await once(socket, "drain");
      if (++sentMb % 256 === 0) grownMb = Math.max(grownMb, residentMb() - before);
    }
    await expect.poll(() => answer).toContain("}");
    socket.destroy();
    return { answer, sentMb, grownMb: Math.max(grownMb, residentMb() - before) };
  }

  describe.each(["declared", "chunked"])("%s", (framing) => {
    test.each(DOORS)("is refused by %s long before its end", async (target) => {
      const { answer, sentMb } = await upload(target, framing, false);

      expect(answer).toMatch(/^HTTP\/1.1 413[^]*"code":"too_large"/);
      expect(sentMb).toBeLessThan(1024);
    });

    test("is not kept if it is sent to the end", async () => {
      const { answer, grownMb } = await upload("/a2a", framing, true);

      expect(answer).toMatch(/^HTTP\/1.1 413/);
      expect(grownMb).toBeLessThan(128);
    });
  });
});
