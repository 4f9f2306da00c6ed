import * as z from "zod";
import type { Identity } from "./caller";
import { handleField, singleLine } from "./fields";
import { parseInput } from "./parse-input";

/** A request that has it may get it back: a URL-encoded JSON array of things to know. */
export const NOTICES_HEADER = "x-mycelium-notices";

/** On a stream: the id that its first item follows, from which to resume if none arrives. */
export const POSITION_HEADER = "x-stream-position";

const headersSchema = z.object({
  "x-agent-id": handleField.optional(),
  "x-agent-root": singleLine(4096).optional(),
  "x-agent-caller-root": singleLine(4096).optional(),
  "x-agent-project": singleLine(64).optional(),
  "x-agent-host": singleLine(255).optional(),
  "x-agent-instance": singleLine(100).optional(),
  "x-seat-key": singleLine(255).optional(),
  "idempotency-key": singleLine(255).optional(),
  "x-mycelium-door": z.enum(["rest", "cli", "ui", "mcp", "webmcp", "a2a", "hook"]).default("rest"),
  "x-mycelium-caller": z.enum(["agent", "person"]).default("agent"),
});

type HeaderValues = z.input<typeof headersSchema>;

export function identityToHeaders(identity: Identity): Record<string, string> {
  const values: HeaderValues = {
    "x-agent-id": identity.handle,
    "x-agent-root": identity.workplace?.root,
    "x-agent-caller-root": identity.workplace?.callerRoot,
    "x-agent-project": identity.workplace?.projectId,
    "x-agent-host": identity.host,
    "x-agent-instance": identity.instance,
    "x-seat-key": identity.seatKey,
    "idempotency-key": identity.idempotencyKey,
    "x-mycelium-door": identity.door,
    "x-mycelium-caller": identity.isPerson ? "person" : undefined,
  };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [[name, encodeURIComponent(value)]] : [],
    ),
  );
}

export function identityFromHeaders(headers: Headers): Identity {
  const given = Object.keys(headersSchema.shape).flatMap((name) => {
    const value = headers.get(name);
    return value ? [[name, decodeHeader(value)]] : [];
  });
  const values = parseInput(headersSchema, Object.fromEntries(given));
  const root = values["x-agent-root"];
  return {
    door: values["x-mycelium-door"],
    handle: values["x-agent-id"],
    isPerson: values["x-mycelium-caller"] === "person",
    workplace: root
      ? { root, callerRoot: values["x-agent-caller-root"], projectId: values["x-agent-project"] }
      : undefined,
    host: values["x-agent-host"],
    instance: values["x-agent-instance"],
    seatKey: values["x-seat-key"],
    idempotencyKey: values["idempotency-key"],
  };
}

/** A value that was plainly not URL-encoded, such as `100%`, is taken as it stands. */
function decodeHeader(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}
