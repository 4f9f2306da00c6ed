/** Controls other than tab and line feed, and the marks that reverse how a line reads. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Text that cannot drive a terminal. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export type Lines = string | readonly (string | false | null | undefined)[];

/** The result of a command. */
export function print(lines: Lines): void {
  write(process.stdout, lines);
}

/** Notices, progress and errors, which a script that reads the result must not take for it. */
export function printAside(lines: Lines): void {
  write(process.stderr, lines);
}

function write(stream: NodeJS.WriteStream, lines: Lines): void {
  const text =
    typeof lines === "string" ? lines : lines.filter((line) => typeof line === "string").join("\n");
  if (text) stream.write(printable(text.endsWith("\n") ? text : `${text}\n`));
}
