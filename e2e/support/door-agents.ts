import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { ROOT } from "@/scripts/lib/run.mjs";
import type { McpAgent } from "./mcp";
import type { TestServer } from "./test-server";

export interface Seat {
  room: string;
  handle: string;
}

type Turn = { type: string; round: number; current_offer?: object; assignments?: object };

/** What an agent does in a day, whichever door it uses. Each method throws on a refusal. */
export interface DoorAgent {
  catchUp(): Promise<string>;
  remember(key: string, text: string): Promise<unknown>;
  search(query: string): Promise<string[]>;
  addTask(text: string): Promise<unknown>;
  claimNext(): Promise<string>;
  claim(id: string): Promise<unknown>;
  finish(id: string): Promise<unknown>;
  raise(concern: string): Promise<string>;
  resolve(id: string): Promise<unknown>;
  open(issue: string, options: string[], expect: string[]): Promise<unknown>;
  join(intent: string): Promise<unknown>;
  awaitTurn(): Promise<Turn>;
  counter(round: number, issue: string, option: string): Promise<unknown>;
  answer(round: number, action: "accept" | "reject"): Promise<unknown>;
}

type Found = { results: { memory: { key: string } }[] };

export function restAgent(server: TestServer, { room, handle }: Seat): DoorAgent {
  const send = async (method: string, route: string, fields?: object) => {
    const { status, body } = await server.request(method, `/api/rooms/${room}${route}`, fields);
    if (status >= 400) throw new Error(body.detail);
    return body;
  };
  const post = (route: string, fields = {}) => send("POST", route, { handle, ...fields });
  return {
    catchUp: async () => (await send("GET", `/agent-context?handle=${handle}`)).context,
    remember: (key, value) => post("/memory", { items: [{ key, value, created_by: handle }] }),
    search: async (query) =>
      ((await post("/memory/search", { query })) as Found).results.map(({ memory }) => memory.key),
    addTask: (text) => post("/plan/tasks", { text }),
    claimNext: async () => (await post("/plan/tasks/next")).id,
    claim: (id) => post(`/plan/tasks/${id}/claim`),
    finish: (id) => post(`/plan/tasks/${id}/toggle`, { done: true }),
    raise: async (content) =>
      (
        await post("/messages", {
          sender_handle: handle,
          message_type: "event",
          content,
          metadata: { kind: "concern" },
        })
      ).id,
    resolve: (id) => send("PATCH", `/messages/${id}`, { status: "resolved" }),
    open: (issue, options, expect) =>
      post("/sessions/spawn", { issues: { [issue]: options }, expect }),
    join: (intent) => post("/sessions", { agent_handle: handle, intent }),
    awaitTurn: () => send("GET", `/negotiation/await?handle=${handle}`),
    counter: (round, issue, option) =>
      post("/negotiation/reply", { round, action: "counter_offer", offer: { [issue]: option } }),
    answer: (round, action) => post("/negotiation/reply", { round, action }),
  };
}

export function cliAgent(server: TestServer, { room, handle }: Seat): DoorAgent {
  const env = {
    MYCELIUM_API_URL: server.url,
    MYCELIUM_DATA_DIR: server.dataDir,
    NODE_ENV: "test" as const,
  };
  const run = async (command: string, ...values: string[]) => {
    const args = [...command.split(" "), ...values, "-r", room, "-H", handle, "--json"];
    const program = [path.join(ROOT, "bin", "mycelium.cjs"), ...args];
    const { stdout } = await promisify(execFile)(process.execPath, program, {
      env,
      cwd: server.dataDir,
    });
    return JSON.parse(stdout);
  };
  return {
    catchUp: async () => (await run("catchup")).context,
    remember: (key, text) => run("memory set", key, text),
    search: async (query) =>
      ((await run("memory search", query)) as Found).results.map(({ memory }) => memory.key),
    addTask: (text) => run("plan task add", text),
    claimNext: async () => (await run("plan task next")).id,
    claim: (id) => run("plan task claim", id),
    finish: (id) => run("plan task done", id),
    raise: async (concern) => (await run("event post --kind concern", concern)).id,
    resolve: (id) => run("event resolve", id),
    open: (issue, options, expect) =>
      run(`session create --issue ${issue}=${options} --expect ${expect}`),
    join: (intent) => run("session join -m", intent),
    awaitTurn: () => run("session await"),
    counter: (_, issue, option) => run(`negotiate propose ${issue}=${option}`),
    answer: (_, action) => run("negotiate respond", action),
  };
}

/** Over MCP or WebMCP, which offer the same tools. */
export function toolAgent(callTool: McpAgent["call"], seat: Seat): DoorAgent {
  const call = async (name: string, input = {}) => {
    const result = await callTool(name, { ...seat, ...input });
    if (result.error) throw new Error(result.error.detail);
    return result;
  };
  return {
    catchUp: async () => (await call("catch_up")).briefing,
    remember: (key, text) => call("memory_write", { key, text }),
    search: async (query) =>
      (await call("memory_search", { query })).results.map(({ key }: { key: string }) => key),
    addTask: (text) => call("plan", { action: "add", text }),
    claimNext: async () => (await call("plan", { action: "next" })).task.id,
    claim: (id) => call("plan", { action: "claim", id }),
    finish: (id) => call("plan", { action: "done", id }),
    raise: async (text) =>
      (await call("events", { action: "post", kind: "concern", text })).event.id,
    resolve: (id) => call("events", { action: "resolve", id }),
    open: (issue, options, expect) =>
      call("session", { action: "create", issues: { [issue]: options }, expect }),
    join: (intent) => call("session", { action: "join", intent }),
    awaitTurn: async () => {
      for (;;) {
        const turn = await call("await_turn");
        if (turn.type !== "talk") return turn;
        await call(turn.next.tool, turn.next.input);
      }
    },
    counter: (round, issue, option) =>
      call("reply", { round, action: "counter_offer", offer: { [issue]: option } }),
    answer: (round, action) => call("reply", { round, action }),
  };
}
