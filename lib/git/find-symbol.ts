import { isProse } from "@/lib/platform/text/is-prose";

// Git's own hunk headers know no JavaScript, and name a method's class unless the repository has
// set a diff driver. Indentation and a few shapes of definition serve for most languages.

/** Unicode's own classes of letters take longer to compile than a trial merge takes to run. */
const NAME = String.raw`([A-Za-z_$\xc0-\u1fff\u3040-\ud7a3\ufffd][\w$\xc0-\u1fff\u3040-\ud7a3\ufffd]*)`;
const MODIFIERS = String.raw`^\s*(?:(?:export|default|declare|public|private|protected|internal|static|final|abstract|override|async|unsafe|readonly|get|set|local|open|data|suspend|pub(?:\(\w+\))?)\s+)*`;
const KEYWORDS = String.raw`function\*?|func|fun|fn|defp?|sub|class|interface|struct|enum|trait|impl|module|defmodule|namespace|object|type`;

const DEFINITIONS = [
  // `def total(`, `func (c *Cart) Total(`, `class Cart`
  String.raw`${MODIFIERS}(?:${KEYWORDS})\s+(?:\([^)]*\)\s*|self\.)?${NAME}`,
  // `const total = (items) =>`, `total: function (`
  String.raw`${MODIFIERS}(?:(?:const|let|var)\s+)?${NAME}\s*(?::[^=]+)?[=:]\s*(?:async\s*)?(?:function\b|(?:\([^)]*\)(?::[^=]+)?|\w+)\s*=>|\($)`,
  // `total(items): number {`, `static int total(Cart c) {`
  String.raw`^\s*(?:[\w:<>,[\]*&?]+\s+)*[*&#]?(?:\w+::)?${NAME}\s*(?:<[^>]*>)?\([^()"'\x60]*\)[^;=()]*\{(?:.*\})?\s*$`,
  // `async total(` or `int total(Cart c)`, with the rest on later lines
  String.raw`^\s*(?:[\w:<>,[\]*&?]+\s+)+[*&#]?(?:\w+::)?${NAME}\((?:[^()"'\x60]*\))?$`,
  // `export const routes = {`, at the top level
  String.raw`^(?:export\s+)?(?:const|let|var)\s+${NAME}`,
].map((pattern) => new RegExp(pattern));

const STATEMENT =
  /^\s*(?:\}\s*)?(?:if|elif|else|for|foreach|while|switch|match|catch|with|return|await|new|throw|raise|yield|assert|import|from|defer|go|using|lock)\b/;
/** These lines say nothing of how deep the code around them is. */
const NOT_CODE = /^\s*(?:$|#|\/\/|\/?\*|[)\]]|\{\s*$)/;
const MAX_DEFINITION_LENGTH = 300;

/** The innermost definition that some lines are in, else the first that they hold. */
export function findSymbol(
  path: string,
  file: readonly string[],
  { at, count }: { readonly at: number; readonly count: number },
): string | undefined {
  if (count === 0) return undefined;
  if (isProse(path)) return findHeading(file.slice(0, at + 2));

  const code = file.slice(at, at + count).filter((line) => !NOT_CODE.test(line));
  const first = code.find((line) => !/^\s*@/.test(line)) ?? file[at] ?? "";
  const own = definedBy(first);
  if (own) return own;

  // The line that closes a long signature is no deeper than the line that opens it.
  let depth = indentOf(first) + (/^\s*\)/.test(first) ? 1 : 0);
  for (const line of file.slice(0, at).reverse()) {
    if (NOT_CODE.test(line) || indentOf(line) >= depth) continue;
    const name = definedBy(line);
    if (name) return name;
    depth = indentOf(line);
  }
  return code.map(definedBy).find(Boolean);
}

function definedBy(line: string): string | undefined {
  if (line.length > MAX_DEFINITION_LENGTH || STATEMENT.test(line)) return undefined;
  return DEFINITIONS.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function findHeading(lines: readonly string[]): string | undefined {
  const heading = lines.findLast(
    (line, at) => /^#{1,6} /.test(line) || (line && /^([=~^-])\1{2,}$/.test(lines[at + 1] ?? "")),
  );
  return (
    heading
      ?.replace(/^#+ /, "")
      .replace(/\p{Cc}/gu, " ")
      .trim()
      .slice(0, 80)
      .toWellFormed() || undefined
  );
}
