/** The entries of a field that takes several, separated by commas. */
export function splitList(text: string): string[] {
  return text
    .split(/[,，、]/)
    .map((entry) => entry.trim())
    .filter(Boolean);
}
