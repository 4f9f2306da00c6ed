import { tokenize } from "@/lib/search/tokenize";

/** The stems of a text's words, in order and without stop words, as search knows them. */
export function termsOf(text: string): string[] {
  const words = tokenize(text).filter(({ isPair }) => !isPair);
  // A name in camel case also gives its humps, which the same name in lower case would not.
  return words.filter((word, at) => word.start !== words[at - 1]?.start).map(({ term }) => term);
}

/** Whether `text` has every word of `name`, in any form and order. */
export function isNamedIn(name: string, text: string): boolean {
  const wanted = termsOf(name);
  const present = new Set(termsOf(text));
  return wanted.length > 0 && wanted.every((term) => present.has(term));
}
