import { inTurns } from "@/lib/platform/turns";
import type { ReadSource } from "../facts";
import { conceptId } from "../node-ids";

/** Among this many sources, a phrase that most of them have is part of their template. */
const LEAST_FOR_TEMPLATE = 8;
const TEMPLATE_SHARE = 0.6;
/** Rarity moves in steps, so that one more source leaves that of most concepts as it was. */
const RARITY_STEP = 1 / 32;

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

/** Which phrases count as concepts in a room. Its sums follow the sources that come and go. */
export class ConceptSurvey {
  private counted = new Set<ReadSource>();
  private readonly usages = new Map<string, Usage>();
  /** How often a tag, a wikilink, an agreement or a model has named each concept outright. */
  private readonly stated = new Map<string, number>();
  private readonly concepts = new Map<string, Concept>();

  /** The concepts by id. One whose id is not in `changed` is the same object as last time. */
  async update(
    sources: readonly ReadSource[],
  ): Promise<{ concepts: ReadonlyMap<string, Concept>; changed: ReadonlySet<string> }> {
    const [before, now] = [this.counted, new Set(sources)];
    await inTurns(before, (source) => now.has(source) || this.count(source, -1));
    await inTurns(now, (source) => before.has(source) || this.count(source, 1));
    this.counted = now;

    const changed = new Set<string>();
    await inTurns(this.usages, ([id, usage]) => {
      const concept = usage.sources > 0 ? this.judge(id, usage) : undefined;
      if (usage.sources === 0) this.usages.delete(id);
      if (isSame(concept, this.concepts.get(id))) return;

      changed.add(id);
      if (concept) this.concepts.set(id, concept);
      else this.concepts.delete(id);
    });
    return { concepts: this.concepts, changed };
  }

  private count({ facts, extracted = [] }: ReadSource, sign: 1 | -1): void {
    for (const { to } of [...facts.statements, ...extracted]) {
      const name = to?.kind === "memory" ? to.orConcept : to?.kind === "concept" && to.name;
      if (name) addTo(this.stated, conceptId(name), sign);
    }

    for (const { id, label, count, asName, isInTitle } of facts.phrases) {
      const usage = this.usages.get(id) ?? {
        sources: 0,
        count: 0,
        asName: 0,
        titles: 0,
        spellings: new Map(),
      };
      this.usages.set(id, usage);
      usage.sources += sign;
      usage.count += sign * count;
      usage.asName += sign * asName;
      usage.titles += sign * Number(isInTitle);
      addTo(usage.spellings, label, sign * (count + asName));
    }
  }

  private judge(id: string, usage: Usage): Concept | undefined {
    const total = this.counted.size;
    const isName = usage.asName > usage.count / 2;
    const standsAlone = this.stated.has(id) || (isName && usage.titles > 0);
    if (!standsAlone && !recurs(id, usage, isName, total)) return undefined;

    const rarity = Math.round(Math.log(2 + total / usage.sources) / RARITY_STEP) * RARITY_STEP;
    return { label: usualSpelling(usage), rarity, isName, standsAlone };
  }
}

function addTo(sums: Map<string, number>, key: string, amount: number): void {
  const sum = (sums.get(key) ?? 0) + amount;
  if (sum === 0) sums.delete(key);
  else sums.set(key, sum);
}

/** Of equals the shortest, which is the singular, so that the order of the sources has no say. */
function usualSpelling({ spellings }: Usage): string {
  const ranked = [...spellings].sort(
    ([one, ones], [other, others]) =>
      others - ones || one.length - other.length || (one < other ? 1 : -1),
  );
  return ranked[0]?.[0] ?? "";
}

function isSame(one: Concept | undefined, other: Concept | undefined): boolean {
  return (
    one?.label === other?.label &&
    one?.rarity === other?.rarity &&
    one?.isName === other?.isName &&
    one?.standsAlone === other?.standsAlone
  );
}

function recurs(id: string, { sources, titles }: Usage, isName: boolean, total: number): boolean {
  if (sources < 2) return false;
  if (isName || titles > 0) return true;
  // One ordinary noun is a subject only if a note is named for it.
  return id.includes("-") && (total < LEAST_FOR_TEMPLATE || sources <= total * TEMPLATE_SHARE);
}
