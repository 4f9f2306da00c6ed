import { LIMITS } from "@/lib/config/limits";
import { formatOffer } from "../agenda/agenda";
import { episodeEnvelopes } from "../l9/envelopes";
import { outcomeOf, titleOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import type { Envelope } from "../schemas/envelope";
import type { StoredSession } from "../store/stored-session";
import { describeOutcome, listNames } from "../views/describe-outcome";
import { decisionKey, episodeKey } from "./keys";
import { formatTime, link, plain, section } from "./markdown";
import { describeAnswer, describeSeat, qualitySection } from "./passages";

/** Leaves room for the frontmatter, the fence and the link to the next part. */
const PART_BYTES = LIMITS.memoryBytes - 16 * 1024;

interface Piece {
  readonly text: string;
  readonly isEnvelope: boolean;
}

/** A readable account, then every envelope. One body, unless it is too long for one memory. */
export function episodeRecord(stored: StoredSession): { key: string; body: string }[] {
  const parts = splitIntoParts([
    ...account(stored).map((text) => ({ text, isEnvelope: false })),
    ...episodeEnvelopes(stored).map((sent) => ({ text: toLine(sent), isEnvelope: true })),
  ]);
  return parts.map((pieces, index) => {
    const key = episodeKey(stored.shortId, index + 1);
    const lines = pieces.filter((piece) => piece.isEnvelope).map((piece) => piece.text);
    const fence = lines.length > 0 ? ["```jsonl", ...lines, "```"].join("\n") : undefined;
    const next = link("the next part", key, episodeKey(stored.shortId, index + 2));
    const blocks = [
      ...pieces.filter((piece) => !piece.isEnvelope).map((piece) => piece.text),
      ...section("## Envelopes", fence),
      ...(index + 1 < parts.length ? [`This goes on in ${next}.`] : []),
    ];
    return { key, body: blocks.join("\n\n") };
  });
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
    ...session.rounds.flatMap((round) => describeRound(session, round)),
  ];
}

function describeRound(session: Session, round: Round): string[] {
  return section(
    `## Round ${round.number}`,
    `**${plain(round.proposer)}** tabled ${plain(formatOffer(session.agenda, round.offer))}`,
    round.answers.map((answer) => describeAnswer(session, answer)).join("\n"),
    round.silent.length > 0 ? `No answer came from ${plain(listNames(round.silent))}.` : undefined,
  );
}

/** Escapes what a simple reader would take for the end of the line or of the fence. */
function toLine(envelope: Envelope): string {
  return JSON.stringify(envelope).replace(
    /[`\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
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
