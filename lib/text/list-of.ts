/** `a, b and c`. */
export function listOf(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}
