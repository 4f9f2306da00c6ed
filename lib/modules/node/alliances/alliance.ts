import * as z from "zod";
import { HallError } from "@/lib/platform/errors/hall-error";
import { defineEvent } from "@/lib/platform/events";
import { singleLine, timestampField } from "@/lib/platform/operations/fields";

export const allianceField = singleLine(100).describe("The alliance's id.");

export const codeField = singleLine(100).describe("The code that is given out at check-in.");

export const newAllianceSchema = z.object({
  id: z
    .string()
    .max(40, "must be at most 40 characters")
    .regex(/^[a-z\d]+(-[a-z\d]+)*$/, "must be lower-case letters and digits, joined by hyphens"),
  name: singleLine(80).optional().describe("The id, unless given."),
  kicker: singleLine(40).optional().describe("A word or two above the name."),
  blurb: singleLine(400).optional().describe("What it is for."),
  meta: singleLine(80).optional().describe("A line of small print, such as a place and a date."),
  href: singleLine(500)
    .refine(isWebAddress, "must be an http or https address, with no password in it")
    .optional()
    .describe("Its own site. It is shown as a link, and never called."),
  ends_at: z.iso
    .datetime({ offset: true, error: "must be a time such as 2030-05-17T18:00:00Z" })
    // The database does not give every year back as it was sent.
    .refine((time) => time >= "1970" && time < "9999", "must be in the years 1970 to 9998")
    .optional()
    .describe("After this it cannot be joined, and its pool stays as it is."),
});

export type NewAlliance = z.output<typeof newAllianceSchema>;

export const allianceSchema = z.object({
  id: z.string(),
  name: z.string(),
  kicker: z.string(),
  blurb: z.string(),
  meta: z.string(),
  href: z.string().nullable(),
  live: z.boolean().describe("False once it has ended."),
  ends_at: timestampField.nullable(),
  nodes: z.int().describe("How many nodes its pool has."),
});

export type AllianceView = z.infer<typeof allianceSchema>;

export function isWebAddress(text: string): boolean {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return false;
  const { username, password } = new URL(text);
  return username === "" && password === "";
}

export function unknownAlliance(id: string, validIds: readonly string[]): HallError {
  const choice = validIds.length > 0 ? `Choose one of: ${validIds.join(", ")}.` : "There are none.";
  return new HallError("not_found", `There is no alliance "${id}". ${choice}`, {
    code: "alliance_not_found",
    valid_ids: validIds,
  });
}

export function endedAlliance(name: string): HallError {
  return new HallError("conflict", `${name} has ended. Its pool can still be read.`, {
    code: "alliance_ended",
  });
}

export const allianceChanged = defineEvent("alliance_changed", { alliance: z.string() });
