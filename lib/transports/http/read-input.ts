import type { IncomingMessage } from "node:http";
import * as z from "zod";
import { formatBytes, LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Operation } from "@/lib/platform/operations/define";
import { decodeUtf8, parseJson } from "@/lib/platform/operations/parse-input";
import { matchPath } from "@/lib/platform/operations/path";

type Fields = Record<string, unknown>;

/** Gathers an operation's input from the query, the body and the path; later ones win. */
export function readInput(operation: Operation, request: Request, body: Uint8Array): Fields {
  const url = new URL(request.url);
  const lastEventId = operation.streams && request.headers.get("last-event-id");
  return {
    ...typed(operation, Object.fromEntries(url.searchParams)),
    ...(lastEventId && typed(operation, { last_event_id: lastEventId })),
    ...(!operation.signedBody && parseBody(body)),
    ...typed(operation, matchPath(operation.path, url.pathname) ?? {}),
  };
}

function parseBody(body: Uint8Array): Fields {
  const text = decodeUtf8(body);
  const value = text.trim() === "" ? null : parseJson(text);
  if (typeof value === "object" && !Array.isArray(value)) return { ...value };
  throw new HallError("invalid", "The body must be a JSON object.");
}

/** A URL holds only text: give each value the type of its field. An empty one is not given. */
function typed({ input }: Operation, values: Record<string, string>): Fields {
  const given = Object.entries(values).filter(
    ([name, text]) => text !== "" && Object.hasOwn(input.shape, name),
  );
  return Object.fromEntries(given.map(([name, text]) => [name, fromText(input.shape[name], text)]));
}

function fromText(field: unknown, text: string): unknown {
  const isWrapper =
    field instanceof z.ZodOptional ||
    field instanceof z.ZodDefault ||
    field instanceof z.ZodNullable;
  if (isWrapper) return fromText(field.unwrap(), text);
  if (field instanceof z.ZodNumber && Number.isFinite(Number(text))) return Number(text);
  if (field instanceof z.ZodBoolean) return z.stringbool().safeParse(text).data ?? text;
  return text;
}

export function checkRequestSize(bytes: number, isWebhook = false): void {
  const limit = isWebhook ? LIMITS.webhookBytes : LIMITS.requestBytes;
  if (bytes <= limit) return;

  const advice = isWebhook ? "" : " Send it in parts.";
  throw new HallError(
    "too_large",
    `The request is larger than the limit of ${formatBytes(limit)}.${advice}`,
  );
}

/** Stops at the limit, also for a body that did not declare its length. */
export async function readBody(request: Request, isWebhook = false): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  let bytes = 0;
  while (reader) {
    const { done, value } = await reader.read().catch(refuseCutOff);
    if (done) break;
    bytes += value.length;
    checkRequestSize(bytes, isWebhook);
    chunks.push(value);
  }
  return Buffer.concat(chunks);
}

/** The sender has gone, which is no fault of the Hall's. */
function refuseCutOff(): never {
  throw new HallError("invalid", "The body was cut off before its end. Send it again.");
}

/**
 * Many clients read no answer until they have sent everything, and would wait for ever on a body
 * that was refused half way. Node does this itself only for one that nothing began to read.
 */
export function discardRest(request: IncomingMessage): void {
  if (!request.complete) request.removeAllListeners("readable").removeAllListeners("data").resume();
}
