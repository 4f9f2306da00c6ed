import { tokenize } from "./tokenize";

export interface Query {
  readonly text: string;
  /** Each distinct term with its weight. Empty for a query of stop words and punctuation. */
  readonly terms: ReadonlyMap<string, number>;
  /** One name, number or run of characters, where a near miss is a different thing. */
  readonly isLiteral: boolean;
}

const MAX_TERMS = 128;
/** A pair's two halves have been counted already. */
const PAIR_WEIGHT = 0.5;

export function parseQuery(text: string): Query {
  const tokens = tokenize(text);
  const terms = new Map<string, number>();
  for (const { term, isPair } of tokens) {
    if (terms.size < MAX_TERMS) terms.set(term, isPair ? PAIR_WEIGHT : 1);
  }
  const isLiteral = !/\s/.test(text) && (/\d/.test(text) || tokens.some(({ isPair }) => isPair));
  return { text, terms, isLiteral };
}
