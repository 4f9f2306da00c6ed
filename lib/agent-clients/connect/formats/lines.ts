/** Adds lines at the end. One line break goes before them, which `cutLines` takes away again. */
export function appendLines(text: string, lines: string): string {
  return text ? `${text}\n${lines}\n` : `${lines}\n`;
}

/** The text of these lines, each with its line break, without the ones that are ours. */
export function cutLines(lines: readonly string[], isOurs: (index: number) => boolean): string {
  const first = lines.findIndex((_, index) => isOurs(index));
  if (first === -1) return lines.join("");

  const before = lines.slice(0, first).join("");
  const after = lines.filter((_, index) => index > first && !isOurs(index)).join("");
  const hasOwnBreak = after === "" || before.endsWith("\n\n");
  return (hasOwnBreak ? before.replace(/\n$/, "") : before) + after;
}
