/** What the Hall holds, as named values, such as `task: ship it` and `done`. */
export type Facts = ReadonlyMap<string, string>;

/** A value for each fact that a write sets, and undefined for each that it removes. */
export type Change = Readonly<Record<string, string | undefined>>;

/**
 * What the Hall has acknowledged, and what it was asked without answering. No two writes under way
 * may change the same fact.
 */
export class Ledger {
  /** Acknowledged writes, by kind. */
  readonly counts = new Map<string, number>();
  /** How many writes a kill has cut short. */
  cutShort = 0;

  private known = new Map<string, string>();
  private readonly unanswered = new Set<Change>();

  get total(): number {
    return [...this.counts.values()].reduce((sum, count) => sum + count, 0);
  }

  get(fact: string): string | undefined {
    return this.known.get(fact);
  }

  async write<T>(kind: string, change: Change, call: () => Promise<T>): Promise<T> {
    this.unanswered.add(change);
    const answer = await call();
    this.unanswered.delete(change);
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    this.apply(change);
    return answer;
  }

  /**
   * Says how `found` departs from what was acknowledged, and goes on from `found`. A write that got
   * no answer may be there or not, but never in part.
   */
  settle(found: Facts): string[] {
    for (const change of this.unanswered) {
      const isThere = Object.entries(change).every(([fact, value]) => found.get(fact) === value);
      if (isThere) this.apply(change);
    }
    const faults = [...new Set([...this.known.keys(), ...found.keys()])]
      .filter((fact) => this.known.get(fact) !== found.get(fact))
      .map((fact) => {
        const [expected, actual] = [this.known.get(fact), found.get(fact)];
        return `${fact} should be ${expected ?? "absent"}, and is ${actual ?? "absent"}`;
      });

    this.cutShort += this.unanswered.size;
    this.unanswered.clear();
    this.known = new Map(found);
    return faults;
  }

  private apply(change: Change): void {
    for (const [fact, value] of Object.entries(change)) {
      if (value === undefined) this.known.delete(fact);
      else this.known.set(fact, value);
    }
  }
}
