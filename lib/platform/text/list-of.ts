let format: Intl.ListFormat | undefined;

/** `a, b and c`. */
export function listOf(items: readonly string[]): string {
  // Making it is slow, and a command that prints no list should not wait for that.
  return (format ??= new Intl.ListFormat("en-GB")).format(items);
}
