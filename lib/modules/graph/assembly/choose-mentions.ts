import { inTurns } from "@/lib/platform/turns";
import { concept, type Phrase, type ReadSource, type Statement } from "../facts";
import { conceptId, isPartOf } from "../node-ids";

const MENTIONS_PER_SOURCE = 12;

/** For each source, the few of its phrases that are concepts of the room and say most about it. */
export async function chooseMentions(
  sources: readonly ReadSource[],
): Promise<Map<ReadSource, Statement[]>> {
  const concepts = await surveyConcepts(sources);
  const chosen = new Map<ReadSource, Concept[]>();
  const mentions = new Map<Concept, number>();
  await inTurns(sources, (source) => {
    const best = chooseBest(source.facts.phrases, concepts);
    chosen.set(source, best);
    for (const one of best) mentions.set(one, (mentions.get(one) ?? 0) + 1);
  });

  const statements = new Map<ReadSource, Statement[]>();
  await inTurns(chosen, ([source, best]) => {
    const kept = best.filter((one) => one.standsAlone || mentions.get(one) !== 1);
    statements.set(
      source,
      kept.map(({ label }) => ({ relation: "mentions", to: concept(label) })),
    );
  });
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

/** Among this many sources, a phrase that most of them have is part of their template. */
const LEAST_FOR_TEMPLATE = 8;
const TEMPLATE_SHARE = 0.6;

/** How a phrase is used across the room. */
interface Usage {
  sources: number;
  count: number;
  asName: number;
  titles: number;
  readonly spellings: Map<string, number>;
}

export interface Concept {
  readonly label: string;
  readonly rarity: number;
  readonly isName: boolean;
  /** It stays even if only one source ends up mentioning it. */
  readonly standsAlone: boolean;
}

/** The phrases that count as concepts in this room, by id. */
async function surveyConcepts(sources: readonly ReadSource[]): Promise<Map<string, Concept>> {
  const { usages, stated } = await survey(sources);
  const concepts = new Map<string, Concept>();
  await inTurns(usages, ([id, usage]) => {
    const isName = usage.asName > usage.count / 2;
    const standsAlone = stated.has(id) || (isName && usage.titles > 0);
    if (!standsAlone && !recurs(id, usage, isName, sources.length)) return;
    const [label = ""] = [...usage.spellings].sort(([, a], [, b]) => b - a)[0] ?? [];
    const rarity = Math.log(2 + sources.length / usage.sources);
    concepts.set(id, { label, rarity, isName, standsAlone });
  });
  return concepts;
}

/** `stated` are the concepts that a tag, a wikilink, an agreement or a model has named outright. */
async function survey(
  sources: readonly ReadSource[],
): Promise<{ usages: Map<string, Usage>; stated: Set<string> }> {
  const usages = new Map<string, Usage>();
  const stated = new Set<string>();
  await inTurns(sources, ({ facts, extracted = [] }) => {
    for (const { to } of [...facts.statements, ...extracted]) {
      const name = to?.kind === "memory" ? to.orConcept : to?.kind === "concept" && to.name;
      if (name) stated.add(conceptId(name));
    }
    for (const { id, label, count, asName, isInTitle } of facts.phrases) {
      const usage = usages.get(id) ?? {
        sources: 0,
        count: 0,
        asName: 0,
        titles: 0,
        spellings: new Map(),
      };
      usages.set(id, usage);
      usage.sources += 1;
      usage.count += count;
      usage.asName += asName;
      usage.titles += Number(isInTitle);
      usage.spellings.set(label, (usage.spellings.get(label) ?? 0) + count + asName);
    }
  });
  return { usages, stated };
}

function recurs(id: string, { sources, titles }: Usage, isName: boolean, total: number): boolean {
  if (sources < 2) return false;
  if (isName || titles > 0) return true;
  // One ordinary noun is a subject only if a note is named for it.
  return id.includes("-") && (total < LEAST_FOR_TEMPLATE || sources <= total * TEMPLATE_SHARE);
}
