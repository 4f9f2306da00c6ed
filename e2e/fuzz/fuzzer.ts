import fc from "fast-check";
import { registerNode } from "@/lib/modules/node/contract";
import { postSignedLine } from "@/lib/modules/sessions/contract";
import { errorBodySchema } from "@/lib/platform/errors/error-body";
import type { Operation } from "@/lib/platform/operations/define";
import { toJsonSchema } from "@/lib/platform/operations/json-schema";
import type { Tool } from "@/lib/transports/tools/tool";
import { fromSchema } from "./from-schema";
import type { Owner } from "./owner";
import type { Scene } from "./scenes";
import { type Answer, send, type Sent } from "./send";
import { breakJson, percentEncode, spoil, toJson, wrongHeader } from "./spoil";

type Fields = Record<string, unknown>;

export type RpcDoor = "mcp" | "a2a" | "a2a 0.3";

/** A call that is meant to wait is hung up on, as a client would. */
const WAIT_MS = 100;
const RPC_INTERNAL_ERROR = -32603;

/** Makes calls from a seed, and keeps what went wrong. */
export class Fuzzer {
  readonly faults: string[] = [];
  /** Whether each call succeeded, by operation or tool. */
  readonly outcomes = new Map<string, boolean[]>();
  private draws = 0;

  constructor(
    private readonly owner: Owner,
    private readonly seed: number,
  ) {}

  draw<Value>(arbitrary: fc.Arbitrary<Value>): Value {
    const seed = this.seed * 1_000_003 + this.draws++;
    return fc.sample(arbitrary, { seed, numRuns: 1, unbiased: true })[0];
  }

  async callOperation(operation: Operation, scene: Scene, isSpoilt: boolean) {
    const schema = toJsonSchema(operation.input, "input");
    let input = this.draw(fromSchema(schema, scene.known(operation.path))) as Fields;
    if (operation === postSignedLine) input = { ...input, ...(await signed(scene, input.payload)) };
    if (operation === registerNode) {
      input = { ...input, ...scene.signManifest(input.manifest) };
    }
    const flaw = this.chooseFlaw(isSpoilt);
    if (flaw === "value") input = this.draw(spoil(input)) as Fields;
    const mayWait = "timeout_s" in operation.input.shape && input.timeout_s !== 0;

    const sent = this.withFlaw(toRequest(operation, input), flaw, this.identify(scene, input));
    const answer = await send(this.owner.url, sent, mayWait ? WAIT_MS : undefined);
    if (mayWait && answer.status === 0) return;
    const isSuccess = answer.status >= 200 && answer.status < 300;
    const fault = isSuccess ? checkOutput(operation, answer) : checkRefusal(answer);
    this.record(operation.name, isSuccess, sent, answer, fault);
  }

  async callTool(door: RpcDoor, tool: Tool, scene: Scene, isSpoilt: boolean) {
    const schema = toJsonSchema(tool.input, "input");
    const input = this.draw(fromSchema(schema, scene.known(tool.name))) as Fields;
    const flaw = this.chooseFlaw(isSpoilt);
    const isLine = door !== "mcp" && tool.name === "say" && this.draw(fc.boolean());
    const wrap = async (fields: unknown) =>
      toRpc(door, isLine ? await signed(scene, fields) : { tool: tool.name, input: fields });
    const spoils = flaw === "value" && this.draw(fc.constantFrom("input", "request"));
    const rpc = await wrap(spoils === "input" ? this.draw(spoil(input)) : input);
    const body = toJson(spoils === "request" ? this.draw(spoil(rpc)) : rpc);
    const mayWait = tool.name === "await_turn" || body.includes('"wait":');

    const request = { method: "POST", target: door === "mcp" ? "/mcp" : "/a2a", body };
    const sent = this.withFlaw(request, flaw, this.identify(scene, input));
    const answer = await send(this.owner.url, sent, mayWait ? WAIT_MS : undefined);
    if (mayWait && answer.status === 0) return;
    const { isSuccess, fault } = checkRpc(answer);
    this.record(`${door.split(" ")[0]} ${tool.name}`, isSuccess, sent, answer, fault);
  }

  private chooseFlaw(isSpoilt: boolean) {
    if (!isSpoilt) return undefined;
    return this.draw(fc.constantFrom("value", "value", "value", "json", "header"));
  }

  /** The owner, or a seat with only its own token or cookie, which is checked before its input. */
  private identify({ credentials }: Scene, input: Fields): Record<string, string> {
    const handles = Object.keys(credentials);
    const named = handles.find((handle) => handle === input.handle);
    const seat = named ?? this.draw(fc.constantFrom(...handles));
    const isOwner = this.draw(fc.nat(3)) > 0;
    return {
      ...((named || !isOwner) && credentials[seat]),
      ...(isOwner && { authorization: this.owner.authorization }),
      ...(this.draw(fc.boolean()) && { "x-agent-id": seat, "x-mycelium-notices": "1" }),
    };
  }

  private withFlaw(sent: Sent, flaw: string | undefined, identity: Record<string, string>): Sent {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      // Wrong codes from one address would soon shut it out, and later calls with it.
      "x-forwarded-for": `2001:db8:${(this.draws % 0xffff).toString(16)}::1`,
      ...identity,
      ...(flaw === "header" && this.draw(wrongHeader)),
    };
    const isBroken = flaw === "json" && sent.body !== undefined;
    return { ...sent, headers, body: isBroken ? this.draw(breakJson(`${sent.body}`)) : sent.body };
  }

  private record(name: string, isSuccess: boolean, sent: Sent, answer: Answer, fault?: string) {
    this.outcomes.set(name, [...(this.outcomes.get(name) ?? []), isSuccess]);
    if (!fault) return;
    const shown = [answer, sent.target, `${sent.body}`, sent.headers].map((part) =>
      JSON.stringify(part)
        .replace(/(.{1,12}?)\1{20,}/g, "$1$1…")
        .slice(0, 400),
    );
    this.faults.push(`seed ${this.seed}, ${name}: ${fault}: ${shown.join(" ")}`);
  }
}

/** What cannot be signed, such as half a surrogate pair, goes with a signature of something else. */
async function signed(scene: Scene, payload: unknown) {
  return scene.signLine(payload).catch(async () => ({ ...(await scene.signLine({})), payload }));
}

function toRequest({ method, path }: Operation, input: Fields): Sent {
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const inUrl = (value: unknown) =>
    percentEncode(typeof value === "string" ? value : toJson(value ?? null)).slice(0, 12_000);
  const target = path.replace(/\{(\w+)\*?\}/g, (_, name) => {
    const value = rest.get(name);
    rest.delete(name);
    // An empty segment would make it another route.
    return inUrl(value) || "%20";
  });
  if (method !== "GET" && method !== "DELETE") {
    return { method, target, body: toJson(Object.fromEntries(rest)) };
  }
  const query = [...rest].map(([name, value]) => `${inUrl(name)}=${inUrl(value)}`);
  return { method, target: `${target}?${query.join("&")}` };
}

function toRpc(door: RpcDoor, data: { tool?: string; input?: unknown }) {
  const rpc = (method: string, params: object) => ({ jsonrpc: "2.0", id: 1, method, params });
  if (door === "mcp") return rpc("tools/call", { name: data.tool, arguments: data.input });
  return door === "a2a"
    ? rpc("SendMessage", { message: { messageId: "1", role: "ROLE_USER", parts: [{ data }] } })
    : rpc("message/send", {
        message: { messageId: "1", role: "user", parts: [{ kind: "data", data }] },
      });
}

function checkOutput(operation: Operation, { body }: Answer): string | undefined {
  if (operation.streams || operation.archive) return undefined;
  const issue = operation.output.safeParse(body).error?.issues[0];
  return issue && `the answer breaks its schema at ${issue.path.join(".")} (${issue.message})`;
}

function checkRefusal({ status, body }: Answer): string | undefined {
  if (status === 0) return "no answer";
  const { data: error } = errorBodySchema.safeParse(body);
  if (!error) return "an error without a detail and a code";
  if (error.detail.length > 20_000) return "an error too long to read";
  // A 503 says that an optional part, such as the language model, is not set up.
  return status >= 500 && status !== 503 ? "a fault of the Hall's" : undefined;
}

function checkRpc(answer: Answer): { isSuccess: boolean; fault?: string } {
  // A request that lost its id is a notification, which has no answer.
  if (answer.status === 202) return { isSuccess: false };
  if (answer.status !== 200) return { isSuccess: false, fault: checkRefusal(answer) };

  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const { result, error } = answer.body as any;
  if (error) {
    const fault = error.code === RPC_INTERNAL_ERROR ? "a fault of the Hall's" : undefined;
    return { isSuccess: false, fault };
  }
  const refusal = (result.structuredContent ?? (result.message ?? result).parts[0].data).error;
  const status = refusal?.code === "internal" ? 500 : 400;
  return { isSuccess: !refusal, fault: refusal && checkRefusal({ status, body: refusal }) };
}
