import { inTurns } from "@/lib/platform/turns";
import type { Phrase, ReadSource } from "../facts";
import { isPartOf } from "../node-ids";
import { type Concept, ConceptSurvey } from "./concept-survey";

const MENTIONS_PER_SOURCE = 12;

/** Chooses again only for the sources that are new, or have a concept whose standing has changed. */
export class MentionChooser {
  private readonly survey = new ConceptSurvey();
  private readonly chosen = new WeakMap<ReadSource, Concept[]>();

  /** For each source, the labels of the few concepts of the room that say most about it. */
  async choose(sources: readonly ReadSource[]): Promise<Map<ReadSource, string[]>> {
    const { concepts, changed } = await this.survey.update(sources);
    const mentions = new Map<Concept, number>();

    await inTurns(sources, (source) => {
      const { phrases } = source.facts;
      const isStale = changed.size > 0 && phrases.some(({ id }) => changed.has(id));
      const best = (!isStale && this.chosen.get(source)) || chooseBest(phrases, concepts);
      this.chosen.set(source, best);
      for (const one of best) mentions.set(one, (mentions.get(one) ?? 0) + 1);
    });

    const labels = new Map<ReadSource, string[]>();
    await inTurns(sources, (source) => {
      const best = this.chosen.get(source) ?? [];
      const kept = best.filter((one) => one.standsAlone || mentions.get(one) !== 1);
      labels.set(
        source,
        kept.map(({ label }) => label),
      );
    });
    return labels;
  }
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
