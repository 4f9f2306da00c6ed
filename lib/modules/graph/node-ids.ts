const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:\+\+|#)?/gu;

/** The same for a name in any case, in the singular or plural, and however its words are joined. */
export function conceptId(name: string): string {
  const plain = name.normalize("NFKC").toLowerCase();
  return `concept:${plain.match(WORD)?.map(singular).join("-") ?? plain}`;
}

/** Whether one concept's words occur, in a row, among another's. */
export function isPartOf(id: string, wholeId: string): boolean {
  const bounded = (one: string): string => `-${one.slice("concept:".length)}-`;
  return bounded(wholeId).includes(bounded(id));
}

export function agentId(handle: string): string {
  return `agent:${handle.replace(/^@/, "").toLowerCase()}`;
}

/** Milder than a stemmer, which would take `production` and `product` for one concept. */
function singular(word: string): string {
  if (word.length <= 3 || /(?:ss|us|is|tps|gres|etes)$/.test(word)) return word;
  return word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|x|sh|tch|nch)es$|s$/, "");
}
