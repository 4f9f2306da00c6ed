/** Lower case and without accents. `quote_swap` is two words, and no word can be a SQL wildcard. */
export function searchWords(text: string): string[] {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}
