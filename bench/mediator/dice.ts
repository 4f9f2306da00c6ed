import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { Issue } from "@/lib/modules/graph/contract";
import type { Offer } from "@/lib/modules/sessions";

/** The benchmark's only source of chance. */
export class Dice {
  private readonly random: RandomGenerator;

  constructor(seed: number) {
    this.random = mersenne(seed);
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return uniformInt(this.random, low, high);
  }

  fraction(): number {
    return uniformFloat64(this.random);
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const drawn = items.map((item) => ({ item, lot: this.fraction() }));
    return drawn.sort((a, b) => a.lot - b.lot).map(({ item }) => item);
  }

  offer(agenda: readonly Issue[]): Offer {
    return Object.fromEntries(
      agenda.map(({ name, options }) => [name, options[this.between(0, options.length - 1)] ?? ""]),
    );
  }
}
