/** Scripts without spaces count a character as a word. A number keeps its inner dots and colons. */
const WORD =
  /\d+(?:[.,:]\d+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L})+/gu;

/** A text's words, without case, accents, punctuation or invisible characters. */
export function wordsOf(text: string): string[] {
  const bare = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’]/gu, "");
  return bare.match(WORD) ?? [];
}

/** Where `phrase` starts in `words`, each time that it does. */
export function findPhrase(words: readonly string[], phrase: readonly string[]): number[] {
  if (phrase.length === 0) return [];
  return [...words.keys()].filter((start) =>
    phrase.every((word, at) => words[start + at] === word),
  );
}

export function hasPhrase(words: readonly string[], phrase: readonly string[]): boolean {
  return findPhrase(words, phrase).length > 0;
}
