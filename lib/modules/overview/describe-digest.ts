import { ago, quote } from "@/lib/platform/text/format";
import { listOf } from "@/lib/platform/text/list-of";
import { oneLine } from "@/lib/platform/text/one-line";
import type { Digest, DigestLine } from "./operations";

/** In the order that they are shown. */
export const DIGEST_PARTS = [
  ["done", "Done"],
  ["landed", "Landed"],
  ["unlanded", "Not landed"],
  ["decided", "Decided"],
  ["stuck", "Stuck"],
  ["needs", "Needs you"],
] as const;

/** For a terminal or an agent. Each line ends in the command that leads to its source. */
export function describeDigest(digest: Digest): string[] {
  const period = digest.since ? `Since you left, ${ago(digest.since)}` : "So far";
  const parts = DIGEST_PARTS.filter(([name]) => digest[name].total > 0);
  if (parts.length === 0) return [`${period}: nothing has happened, and nothing needs you.`];

  return [
    period,
    ...parts.flatMap(([name, heading]) => {
      const { lines, total } = digest[name];
      const more = total > lines.length ? [`  and ${total - lines.length} more`] : [];

      return ["", `${heading} (${total})`, ...lines.map(describeLine), ...more];
    }),
  ];
}

function describeLine(line: DigestLine): string {
  const facts = [listOf(line.by), line.note, line.at && ago(line.at)].filter(Boolean).join("; ");
  return `  ${oneLine(`${line.text}${facts && ` (${facts})`}`)}  → mycelium ${commandOf(line)}`;
}

function commandOf({ source: { type, id }, room }: DigestLine): string {
  const inRoom = room === null ? "" : ` -r ${quote(room)}`;

  return {
    task: `plan task show ${id}${inRoom}`,
    session: `session show ${id}${inRoom}`,
    memory: `memory get ${quote(id)}${inRoom}`,
    message: `answer ${id.slice(0, 8)} TEXT`,
    plan: `plan tasks${inRoom}`,
    forecast: "forecast",
    inbox: "inbox",
  }[type];
}
