import * as z from "zod";

/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_EPOCH_MS = 1e11;
const LAST_MS = Date.UTC(9999, 11, 31);
const EPOCH = /^\d+(\.\d+)?$/;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:?\d\d)?)?$/i;

/** A time without a zone is UTC. */
export function parseSince(text: string): Date | undefined {
  const ms = EPOCH.test(text) ? fromEpoch(Number(text)) : fromIso(text);
  return ms <= LAST_MS ? new Date(Math.max(ms, 0)) : undefined;
}

function fromEpoch(value: number): number {
  return value >= FIRST_EPOCH_MS ? value : value * 1000;
}

function fromIso(text: string): number {
  const [, date, time = "00:00", zone = "Z"] = ISO.exec(text) ?? [];
  if (!z.iso.date().safeParse(date).success) return NaN;
  // An unescaped "+" in a query string arrives as a space.
  return Date.parse(`${date}T${time}${zone.replace(" ", "+")}`);
}

export const sinceSchema = z
  .string()
  .refine((text) => parseSince(text), "must be an ISO time, or epoch seconds or milliseconds")
  .describe("Only from this time on: ISO, or epoch seconds or milliseconds.");
