import * as z from "zod";
import { HallError } from "@/lib/errors/hall-error";
import type { Operation } from "@/lib/operations/define";
import { decodeUtf8, parseJson } from "@/lib/operations/parse-json";
import { matchPath } from "@/lib/operations/path";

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
