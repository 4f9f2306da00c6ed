import type { Citation } from "./graph";

/** One end of a relation, as a source names it. Which node that is depends on the rest of the room. */
export type Target =
  | { readonly kind: "concept" | "agent" | "message"; readonly name: string }
  | { readonly kind: "reference"; readonly name: string; readonly url?: string }
  /** The first of `keys` that exists, else the one memory called `name`, else `orConcept`. */
  | {
      readonly kind: "memory";
      readonly keys: readonly string[];
      readonly name?: string;
      readonly orConcept?: string;
    }
  /** A numbered record in the source's own folder, as in "ADR 15". */
  | { readonly kind: "record"; readonly number: number };

/** An end that is left out is the source itself. */
export interface Statement {
  readonly from?: Target;
  readonly relation: string;
  readonly to?: Target;
}

/** A noun phrase, which becomes a concept if it recurs across sources. */
export interface Phrase {
  readonly id: string;
  readonly label: string;
  /** How often it occurs. */
  readonly count: number;
  /** How often it was written as a name, such as `SQLite` or `AWS`. */
  readonly asName: number;
  readonly isInTitle: boolean;
}

/** All that is read from one source. It depends on that source alone. */
export interface Facts {
  readonly label: string;
  /** What else a link may call a memory. */
  readonly aliases?: readonly string[];
  readonly statements: readonly Statement[];
  readonly phrases: readonly Phrase[];
}

export interface ReadSource extends Citation {
  readonly facts: Facts;
  /** What a language model found in it. */
  readonly extracted?: readonly Statement[];
}

export function concept(name: string): Target {
  return { kind: "concept", name };
}
