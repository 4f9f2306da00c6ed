import type { Room } from "@/lib/modules/rooms";
import { postingsOfTerm, queryTerms, termsOf } from "@/lib/modules/search";
import { inTurns } from "@/lib/platform/turns";
import type { GraphContext } from "../service";
import type { Choice, Precedent } from "./precedent";
import { type Bearing, type EarlierNote, type Matter, weigherFor } from "./weigh-note";

interface Findings {
  readonly precedents?: readonly Precedent[];
  readonly avoid: readonly Choice[];
}

const MAX_PRECEDENTS = 5;
const MAX_CANDIDATES = 40;
const MAX_TERMS = 500;
const MAX_BODY_LENGTH = 4000;

/**
 * Failures and decisions that bear on an agenda, and the options to pass over for having failed.
 * It reads the search index, which commits with each write, so a note counts from that moment. No
 * language model has a part in it, so no note can talk its way into an offer.
 */
export async function findPrecedents(
  context: GraphContext,
  room: Room,
  matter: Matter,
): Promise<Findings> {
  await context.search.awaitWords(room);

  const key = `precedents ${room.id} ${JSON.stringify(matter)}`;
  // Every write to a note replaces its postings, and `memories` also changes when a vector arrives.
  return context.db.cached(["postings"], key, () => weighCandidates(context, room, matter));
}

async function weighCandidates(
  context: GraphContext,
  room: Room,
  matter: Matter,
): Promise<Findings> {
  const weigh = weigherFor(matter);
  const bearing: Bearing[] = [];
  await inTurns(await findCandidates(context, room, matter), (note) => {
    const found = weigh(note);
    if (found) bearing.push(found);
  });
  bearing.sort((a, b) => b.weight - a.weight);
  const precedents = bearing.slice(0, MAX_PRECEDENTS).map(({ precedent }) => precedent);
  return {
    precedents: precedents.length > 0 ? precedents : undefined,
    avoid: bearing.flatMap(({ failed }) => failed),
  };
}

/** Those with the agenda's rarest words come first, and among equals the newest. */
function findCandidates(
  context: GraphContext,
  room: Room,
  { topic, agenda }: Matter,
): Promise<EarlierNote[]> {
  const names = [topic, ...agenda.flatMap(({ name, options }) => [name, ...options])];
  const terms = [...new Set(names.flatMap(termsOf))].slice(0, MAX_TERMS);
  return context.db.prisma.$queryRaw<EarlierNote[]>`
    SELECT key, title, left(body, ${MAX_BODY_LENGTH}::int) AS body
    FROM (
      SELECT serial, sum(1.0 / notes) AS rarity
      FROM (
        SELECT serial, count(*) OVER (PARTITION BY query.term) AS notes
        FROM ${queryTerms(terms)}, LATERAL ${postingsOfTerm(room.id)}
      ) AS found
      GROUP BY serial
    ) AS hit JOIN memories USING (serial)
    WHERE (starts_with(key, 'failed/') OR starts_with(key, 'decisions/')) AND superseded_by IS NULL
    ORDER BY rarity DESC, updated_at DESC, key
    LIMIT ${MAX_CANDIDATES}`;
}
