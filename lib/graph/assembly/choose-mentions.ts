import { concept, type Phrase, type ReadSource, type Statement } from "../facts";
import { isPartOf } from "../node-ids";
import { inTurns } from "../in-turns";
import { type Concept, surveyConcepts } from "./survey-concepts";

const MENTIONS_PER_SOURCE = 12;

/** For each source, the few of its phrases that are concepts of the room and say most about it. */
export async function chooseMentions(
  sources: readonly ReadSource[],
): Promise<Map<ReadSource, Statement[]>> {
  const concepts = await surveyConcepts(sources);
  const chosen = new Map<ReadSource, Concept[]>();
  const mentions = new Map<Concept, number>();
  for await (const source of inTurns(sources)) {
    const best = chooseBest(source.facts.phrases, concepts);
    chosen.set(source, best);
    for (const one of best) mentions.set(one, (mentions.get(one) ?? 0) + 1);
  }

  const statements = new Map<ReadSource, Statement[]>();
  for await (const [source, best] of inTurns(chosen)) {
    const kept = best.filter((one) => one.standsAlone || mentions.get(one) !== 1);
    statements.set(
      source,
      kept.map(({ label }) => ({ relation: "mentions", to: concept(label) })),
    );
  }
  return statements;
}

function chooseBest(phrases: readonly Phrase[], concepts: ReadonlyMap<string, Concept>): Concept[] {
  const known = phrases.filter(({ id }) => concepts.has(id));
  const compounds = known.filter(({ label }) => label.includes(" "));
  // "balancer" adds nothing where it is mostly part of "load balancer".
  const isFragment = ({ id, count }: Phrase): boolean =>
    compounds.some(
      (whole) => whole.id !== id && whole.count >= count / 2 && isPartOf(id, whole.id),
    );

  const weighed = known.flatMap((phrase) => {
    const one = concepts.get(phrase.id);
    if (!one || (!one.isName && !one.standsAlone && isFragment(phrase))) return [];
    const prominence = Math.log(1 + phrase.count + phrase.asName) + (phrase.isInTitle ? 3 : 0);
    // An ordinary noun that is used just a few times is used in passing.
    const isInPassing =
      !one.isName && !one.standsAlone && !phrase.id.includes("-") && prominence < 1.5;
    return isInPassing ? [] : { one, weight: prominence * one.rarity };
  });
  weighed.sort((a, b) => b.weight - a.weight);
  return weighed.slice(0, MENTIONS_PER_SOURCE).map(({ one }) => one);
}
