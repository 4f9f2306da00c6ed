import { LIMITS } from "@/lib/platform/config/limits";
import { listOf } from "@/lib/platform/text/list-of";
import { formatOffer } from "../agenda/agenda";
import { episodeEnvelopes } from "../l9/envelopes";
import { outcomeOf, titleOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import { episodeKey } from "../schemas/session";
import type { StoredSession } from "../store/stored-session";
import { readableRow, receiptRow, signedRow } from "../table/signing/transcript";
import type { SignedLines } from "../table/store/signers";
import { tableSections } from "../table/views/record";
import { describeOutcome } from "../views/consensus";
import { decisionKey } from "./keys";
import { formatTime, link, plain, section, toJsonLine } from "./markdown";
import { describeAnswer, describeSeat, qualitySection } from "./passages";

/** Leaves room for the frontmatter, the fence and the link to the next part. */
const PART_BYTES = LIMITS.memoryBytes - 16 * 1024;

/** The rows that go in a fence, by the fence's heading and language. */
const FENCES = [
  { kind: "signed", heading: "## Signed lines", language: "ndjson" },
  { kind: "envelope", heading: "## Envelopes", language: "jsonl" },
] as const;

interface Piece {
  readonly text: string;
  readonly kind: "prose" | (typeof FENCES)[number]["kind"];
}

/** A readable account, the signed lines, then every envelope. One body, unless that is too long. */
export function episodeRecord(
  stored: StoredSession,
  { lines, receipt }: SignedLines,
): { key: string; body: string }[] {
  const as = (kind: Piece["kind"], texts: string[]): Piece[] =>
    texts.map((text) => ({ text, kind }));
  const parts = splitIntoParts([
    ...as("prose", [...account(stored), ...section("## Talk", ...lines.map(readableRow))]),
    ...as("prose", section("## Receipt", receiptRow(receipt))),
    ...as("signed", lines.map(signedRow)),
    ...as("envelope", episodeEnvelopes(stored).map(toJsonLine)),
  ]);
  return parts.map((pieces, index) => {
    const key = episodeKey(stored.shortId, index + 1);
    const rowsOf = (kind: Piece["kind"]): string[] =>
      pieces.filter((piece) => piece.kind === kind).map((piece) => piece.text);
    const next = link("the next part", key, episodeKey(stored.shortId, index + 2));
    const blocks = [
      ...rowsOf("prose"),
      ...FENCES.flatMap(({ kind, heading, language }) =>
        section(heading, fence(language, rowsOf(kind))),
      ),
      ...(index + 1 < parts.length ? [`This goes on in ${next}.`] : []),
    ];
    return { key, body: blocks.join("\n\n") };
  });
}

function fence(language: string, rows: readonly string[]): string | undefined {
  return rows.length > 0 ? [`\`\`\`${language}`, ...rows, "```"].join("\n") : undefined;
}

function account({ shortId, session }: StoredSession): string[] {
  const { reason, assignments, endedAt } = outcomeOf(session);
  const topic = titleOf(session);
  const decision = link("the decision", episodeKey(shortId), decisionKey(topic, shortId));
  return [
    `# Episode ${shortId}: ${plain(topic)}`,
    `Ended ${formatTime(endedAt)} as \`${reason}\`. ${plain(describeOutcome(session))}`,
    ...section(
      "## Outcome",
      assignments &&
        `Settled on ${plain(formatOffer(session.agenda, assignments))}. See ${decision}.`,
    ),
    ...qualitySection(session),
    ...section("## Seats", session.seats.map((seat) => describeSeat(session, seat)).join("\n")),
    ...tableSections(session),
    ...session.rounds.flatMap((round) => describeRound(session, round)),
  ];
}

function describeRound(session: Session, round: Round): string[] {
  return section(
    `## Round ${round.number}`,
    `**${plain(round.proposer)}** tabled ${plain(formatOffer(session.agenda, round.offer))}`,
    round.answers.map((answer) => describeAnswer(session, answer)).join("\n"),
    round.silent.length > 0 ? `No answer came from ${plain(listOf(round.silent))}.` : undefined,
  );
}

function splitIntoParts(pieces: readonly Piece[]): Piece[][] {
  const parts: Piece[][] = [];
  let room = 0;
  for (const piece of pieces) {
    const size = Buffer.byteLength(piece.text) + 2;
    if (size > room) {
      parts.push([]);
      room = PART_BYTES;
    }
    parts.at(-1)?.push(piece);
    room -= size;
  }
  return parts;
}
