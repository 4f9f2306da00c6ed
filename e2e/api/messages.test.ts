import { createHmac } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { beforeEach, describe, expect, test } from "vitest";
import { openStream } from "../support/open-stream";
import { useServer } from "../support/use-server";

const SECRET = "a secret shared with the hook";
const server = useServer({ MYCELIUM_GITHUB_WEBHOOK_SECRET: SECRET });

let R: string;
beforeEach(async () => {
  R = `/api/rooms/${await server.newRoom()}`;
});

const post = (fields: object, headers?: Record<string, string>) =>
  server.request(
    "POST",
    `${R}/messages`,
    { sender_handle: "planner", content: "Hi", ...fields },
    headers,
  );
const postEvent = (content: string, metadata: object) =>
  post({ message_type: "event", content, metadata });
const list = async (query = "") => (await server.request("GET", `${R}/messages?${query}`)).body;
const contents = async (query = "") =>
  (await list(query)).messages.map((message: { content: string }) => message.content);
const patch = (id: string, status: string) =>
  server.request("PATCH", `${R}/messages/${id}`, { status });

describe("messages", () => {
  test("are listed newest first, in pages, with the total", async () => {
    const ids = [];
    for (const content of ["a", "b", "c", "d"]) ids.push((await post({ content })).body.id);

    expect(await contents()).toEqual(["d", "c", "b", "a"]);
    expect(await contents("limit=2&offset=1")).toEqual(["c", "b"]);
    expect(await contents(`before=${ids[2]}`)).toEqual(["b", "a"]);
    expect((await list("limit=1")).total).toBe(4);
  });

  test("are filtered by sender, type and time, however the time is written", async () => {
    const old = (await post({ content: "old", sender_handle: "reviewer" })).body;
    const ms = Date.parse(old.created_at) + 1;
    await expect.poll(Date.now).toBeGreaterThan(ms + 1);
    await post({ content: "new", message_type: "announce" });
    const inIndia = new Date(ms + 5.5 * 3_600_000).toISOString().replace("Z", "+05:30");

    expect(await contents("sender=reviewer&kind=&status=")).toEqual(["old"]);
    expect(await contents("message_type=announce")).toEqual(["new"]);
    expect(await contents("exclude_type=announce")).toEqual(["old"]);
    for (const since of [ms, (ms + 0.5) / 1000, new Date(ms).toISOString(), inIndia]) {
      expect(await contents(`since=${since}`)).toEqual(["new"]);
    }
  });

  test.each(["since=yesterday", "since=2026-02-30", "limit=0", "limit=many", "status=shut"])(
    "refuse the query %s",
    async (query) => {
      const answer = await server.request("GET", `${R}/messages?${query}`);

      expect(answer).toMatchObject({ status: 422, body: { fields: [query.split("=")[0]] } });
    },
  );

  test("cannot pass for the mediator's", async () => {
    expect((await post({ sender_handle: "cognitiveengine" })).status).toBe(422);
    expect((await post({ message_type: "coordination_consensus" })).status).toBe(422);
  });

  test("may be 64 KB and no more", async () => {
    expect((await post({ content: "é".repeat(32 * 1024) })).status).toBe(201);
    expect((await post({ content: "é".repeat(32 * 1024 + 1) })).status).toBe(413);
  });

  test("retried under one Idempotency-Key are stored once", async () => {
    const key = { "idempotency-key": "deploy-7" };

    const answers = await Promise.all(Array.from({ length: 5 }, () => post({}, key)));

    expect(new Set(answers.map(({ body }) => body.id)).size).toBe(1);
    expect((await post({ content: "Something else" }, key)).status).toBe(409);
    expect((await list()).total).toBe(1);
  });
});

describe("events", () => {
  test("an action starts open, and each move shows in the ledger and on the stream", async () => {
    const action = (await postEvent("Rotate the keys", { kind: "action" })).body;
    await postEvent("The disk is filling", { kind: "concern" });
    const stream = await openStream(server, `${R}/messages/stream`);
    expect(await contents("kind=action&status=open")).toEqual(["Rotate the keys"]);

    await patch(action.id.slice(0, 8), "in_progress");
    expect(await contents("status=unresolved")).toHaveLength(2);
    const resolved = await patch(action.id, "resolved");

    expect(resolved.body.metadata).toEqual({ kind: "action", status: "resolved" });
    expect(await contents("status=unresolved")).toEqual(["The disk is filling"]);
    await expect.poll(() => stream.events[1]?.item).toEqual(resolved.body);
  });

  test("any other kind keeps its payload as sent, and has no status", async () => {
    const metadata = {
      kind: "ci_result",
      payload: { zebra: 1, apple: [null, { ok: true }] },
      provenance: [{ type: "pr", ref: "org/repo#48" }],
    };
    const { id } = (await postEvent("Green", metadata)).body;

    expect(JSON.stringify((await list()).messages[0].metadata)).toBe(JSON.stringify(metadata));
    expect(await patch(id, "resolved")).toMatchObject({
      status: 409,
      body: { code: "no_lifecycle" },
    });
    expect((await patch("not-an-id", "resolved")).status).toBe(404);
  });

  test("one past its TTL is gone from lists and from replays", async () => {
    await postEvent("Passing", { kind: "source_event", ttl_seconds: 0.2 });
    await postEvent("Lasting", { kind: "source_event", ttl_seconds: 3600 });

    await expect.poll(contents).toEqual(["Lasting"]);
    const replay = await openStream(server, `${R}/messages/stream`, "0");
    await expect.poll(replay.contents).toEqual(["Lasting"]);
  });

  test.each([
    [{}, "metadata.kind"],
    [{ kind: "source_event", status: "open" }, "metadata.status"],
    [{ kind: "action", ttl_seconds: -1 }, "metadata.ttl_seconds"],
    [{ kind: "note", provenance: [{ type: "page", ref: "x", url: "javascript:1" }] }, "url"],
  ])("refuse %j, naming the field", async (metadata, field) => {
    const { status, body } = await postEvent("Bad", metadata);

    expect([status, body.detail]).toEqual([422, expect.stringContaining(field)]);
  });
});

describe("the GitHub webhook", () => {
  const repository = { full_name: "org/repo" };
  const issue = { action: "opened", repository, issue: { number: 7, title: "Crash" } };
  const signed = (kind: string, body: string, secret: string) => ({
    "x-github-event": kind,
    "x-github-delivery": "delivery-1",
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  });
  const deliver = (kind: string, payload: object | string, secret = SECRET) => {
    const body = typeof payload === "string" ? payload : JSON.stringify(payload, null, 1);
    return server.request("POST", `${R}/sources/github`, body, signed(kind, body, secret));
  };

  test.each([
    [
      "pull_request",
      { action: "closed", pull_request: { number: 48, title: "Fix it", merged: true } },
      "Pull request org/repo#48 merged: Fix it",
      { type: "pr", ref: "org/repo#48" },
    ],
    ["issues", issue, "Issue org/repo#7 opened: Crash", { type: "issue", ref: "org/repo#7" }],
    [
      "push",
      { ref: "refs/heads/main", commits: [{}], head_commit: { id: "abc", message: "Tidy\n\nWhy" } },
      "1 commit pushed to main in org/repo: Tidy",
      { type: "commit", ref: "org/repo@abc" },
    ],
    [
      "push",
      { ref: "refs/heads/old", deleted: true, head_commit: null },
      "old deleted in org/repo",
      { type: "page", ref: "org/repo:old" },
    ],
    [
      "push",
      { ref: "refs/tags/v1", created: true, head_commit: { id: "abc", message: "Release" } },
      "Tag v1 pushed in org/repo: Release",
      { type: "commit", ref: "org/repo@abc" },
    ],
    [
      "push",
      { ref: "refs/heads/fix", created: true, commits: [], after: "abc" },
      "Branch fix created in org/repo",
      { type: "commit", ref: "org/repo@abc" },
    ],
    [
      "workflow_run",
      {
        action: "completed",
        workflow_run: { id: 9, name: "CI", head_branch: "main", conclusion: "failure" },
      },
      "Workflow CI on main in org/repo: failure",
      { type: "page", ref: "org/repo/actions/runs/9" },
    ],
  ])("posts a %s once, with its provenance", async (kind, payload, content, source) => {
    await deliver(kind, { repository, ...payload });
    await deliver(kind, { repository, ...payload });

    expect((await list("kind=source_event")).messages).toMatchObject([
      { content, metadata: { provenance: [source] } },
    ]);
  });

  test("takes the form encoding that GitHub uses by default", async () => {
    await deliver("issues", new URLSearchParams({ payload: JSON.stringify(issue) }).toString());

    expect(await contents()).toEqual(["Issue org/repo#7 opened: Crash"]);
  });

  test("takes a delivery that is larger than any other request may be", async () => {
    await deliver("issues", { ...issue, padding: "x".repeat(10_000_000) });

    expect(await contents()).toEqual(["Issue org/repo#7 opened: Crash"]);
  });

  test("is the one route that a tunnel reaches under its own host name, and as no agent", async () => {
    const body = JSON.stringify(issue);
    const throughTunnel = async (path: string, secret: string) => {
      const headers = {
        ...signed("issues", body, secret),
        host: "tunnel.example",
        "x-agent-id": "outsider",
      };
      const [response] = await once(
        request(server.url + path, { method: "POST", headers }).end(body),
        "response",
      );
      return response.resume().statusCode;
    };

    expect(await throughTunnel(`${R}/sources/github`, SECRET)).toBe(200);
    expect(await throughTunnel(`${R}/sources/github`, "another secret")).toBe(401);
    expect(await throughTunnel(`${R}/messages`, SECRET)).toBe(403);
    expect(JSON.stringify((await server.request("GET", "/api/presences")).body)).not.toContain(
      "outsider",
    );
  });

  test("posts nothing for a wrong signature, a ping or a broken payload", async () => {
    expect((await deliver("issues", issue, "another secret")).status).toBe(401);
    expect((await deliver("ping", { zen: "Hello" })).body).toEqual({ status: "ignored" });
    expect((await deliver("issues", { repository })).status).toBe(422);
    expect(await contents()).toEqual([]);
  });
});
