import * as z from "zod";
import { singleLine, withinBytes } from "@/lib/platform/operations/fields";
import { isWebAddress } from "../alliances/alliance";
import { NODE_LIMITS, PROTOCOL } from "../protocol";

const LOCAL_HOST = /^(([\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])$/;

/** Checked as a single line but not trimmed, because the signature covers it as it was sent. */
function signedLine(maxLength: number): z.ZodString {
  const line = singleLine(maxLength);
  return z
    .string()
    .refine(
      (text) => line.safeParse(text).success,
      `must be one line of 1 to ${maxLength} characters`,
    );
}

const toolName = z
  .string()
  .regex(/^[\w.-]{1,64}$/, "must be 1 to 64 letters, digits, underscores, dots or hyphens");

const TOO_MANY_TOOLS = `must have at most ${NODE_LIMITS.toolsPerNode} tools`;

const fields = z.looseObject({
  protocol: z.literal(PROTOCOL),
  alliance: signedLine(100),
  app: signedLine(80),
  purpose: signedLine(300).optional(),
  origin: z
    .string()
    .max(300)
    .refine(isSecureOrigin, "must be an https origin with no path, or an http one on localhost"),
  tools: z.array(toolName).min(1, "must name a tool").max(NODE_LIMITS.toolsPerNode, TOO_MANY_TOOLS),
  capabilities: z
    .array(z.looseObject({ name: toolName, description: z.string().max(500) }))
    .max(NODE_LIMITS.toolsPerNode, TOO_MANY_TOOLS)
    .optional()
    .describe("Descriptions of its tools, as list_capabilities gives them."),
});

export const manifestSchema = withinBytes(fields, NODE_LIMITS.manifestBytes)
  .refine(
    ({ tools, capabilities = [] }) => capabilities.every(({ name }) => tools.includes(name)),
    {
      path: ["capabilities"],
      error: "describes a tool that is not in tools",
    },
  )
  .describe("The node's answer to describe_node. Further fields are signed, and not kept.");

export type Manifest = z.output<typeof manifestSchema>;

/** Browsers offer WebMCP to no other kind of origin. */
function isSecureOrigin(text: string): boolean {
  if (!isWebAddress(text)) return false;
  const { href, origin, protocol, hostname } = new URL(text);
  return href === `${origin}/` && (protocol === "https:" || LOCAL_HOST.test(hostname));
}

/** Lower case and without accents. `quote_swap` is two words, and no word can be a SQL wildcard. */
export function searchWords(text: string): string[] {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}
