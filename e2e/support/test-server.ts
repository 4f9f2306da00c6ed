import { createRoom } from "@/lib/modules/rooms/contract";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { type DataFolder, makeDataFolder } from "@/lib/testing/data-folder";
import { type CallOptions, createClient } from "@/lib/transports/client/client";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { checkedFetch } from "./checked-fetch";

/** The built server in a process of its own, on a temporary folder. It keeps its port. */
export class TestServer {
  url = "";
  folder!: DataFolder;
  private running?: Awaited<ReturnType<typeof launchServer>>;
  private earlierOutput = "";
  private rooms = 0;

  constructor(private readonly env: Record<string, string> = {}) {}

  get dataDir() {
    return this.folder.dir;
  }

  /** Everything that it has printed, across restarts. */
  get output() {
    return this.earlierOutput + (this.running?.output() ?? "");
  }

  get client() {
    return createClient({ baseUrl: this.url, fetch: checkedFetch });
  }

  async start() {
    this.folder ??= await makeDataFolder();
    const PORT = this.url ? new URL(this.url).port : "0";
    this.running = await launchServer({ ...this.folder.env, PORT, ...this.env });
    this.url = this.running.url;
  }

  /** Resolves to its exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const code = await this.running?.stop(signal);
    this.earlierOutput = this.output;
    this.running = undefined;
    return code;
  }

  kill() {
    return this.stop("SIGKILL");
  }

  /** Stops it cleanly, unless it is already down, and starts it again. */
  async restart() {
    await this.stop();
    await this.start();
  }

  async dispose() {
    await this.kill();
    await this.folder?.remove();
  }

  /** Calls with the typed client, and holds the answer to its schema. */
  async call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    identity?: CallOptions["identity"],
  ): Promise<OutputOf<Op>> {
    const output = await this.client.call(operation, input, { identity });
    operation.output.parse(output);
    return output;
  }

  /** A plain request, as an outside client would write it. A string body is sent as it is. */
  async request(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ) {
    const response = await checkedFetch(this.url + path, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: response.headers,
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** Resolves to the new room's name. */
  async newRoom() {
    return (await this.call(createRoom, { name: `room-${++this.rooms}` })).name;
  }
}
