import * as jsonc from "jsonc-parser";
import { CliError } from "../../errors";
import { type DocumentFormat, isTable, type KeyPath, type Table } from "./document";

// The library's own `modify` lays out the user's neighbouring lines afresh and drops comments, so
// its tree is used to add and take away exactly the same characters.

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
const TRAILING_COMMENTS = /^(?:[ \t]*(?:\/\/.*|\/\*[^]*?\*\/))*/;

/** JSON, with or without comments and trailing commas. */
export const json: DocumentFormat = { parse, set, unset };

function parse(text: string): Table {
  const errors: jsonc.ParseError[] = [];
  const value: unknown = jsonc.parse(text, errors, OPTIONS) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new CliError(
      `it is not JSON: ${jsonc.printParseErrorCode(errors[0].error)} on line ${line}.`,
    );
  }
  if (isTable(value)) return value;
  throw new CliError("it does not hold a JSON object.");
}

function set(text: string, at: KeyPath, value: unknown): string {
  const root = jsonc.parseTree(text, [], OPTIONS);
  if (!root) return set(`${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`, at, value);

  const present = find(root, at);
  if (present) {
    const isInline = !text.slice(present.offset, endOf(present)).includes("\n");
    const written = isInline ? JSON.stringify(value) : layOut(text, value, indentAt(text, present));
    return splice(text, present.offset, endOf(present), written);
  }

  const [outer, key = ""] = [at.slice(0, -1), at.at(-1)];
  const container = find(root, outer);
  const isIndex = typeof key === "number";
  if (!container || container.type === "null") {
    return set(text, outer, isIndex ? [value] : { [key]: value });
  }
  if (container.type === (isIndex ? "array" : "object")) return append(text, container, key, value);
  throw new CliError(`its "${outer.join(".")}" is not ${isIndex ? "a list" : "an object"}.`);
}

function append(text: string, container: jsonc.Node, key: string | number, value: unknown): string {
  const label = typeof key === "number" ? "" : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  if (!last) {
    const outer = indentAt(text, container);
    const indent = outer + indentUnit(text);
    const inside = text.slice(container.offset + 1, endOf(container) - 1);
    const at = container.offset + 1 + inside.trimEnd().length;
    const closing = inside.includes("\n") ? "" : `\n${outer}`;
    return splice(text, at, at, `\n${indent}${label}${layOut(text, value, indent)}${closing}`);
  }

  const end = endOf(last);
  const comma = commaAfter(text, last);
  const from = comma === undefined ? end : comma + 1;
  if (!text.slice(container.offset, last.offset).includes("\n")) {
    const added = ` ${label}${JSON.stringify(value)}`;
    return splice(text, from, from, comma === undefined ? `,${added}` : `${added},`);
  }
  // A comment at the end of the last line belongs to that line, and stays on it.
  const at = from + (TRAILING_COMMENTS.exec(text.slice(from))?.[0].length ?? 0);
  const indent = indentAt(text, last);
  const added = `\n${indent}${label}${layOut(text, value, indent)}`;
  if (comma !== undefined) return splice(text, at, at, `${added},`);
  return splice(splice(text, at, at, added), end, end, ",");
}

function unset(text: string, at: KeyPath): string {
  const root = jsonc.parseTree(text, [], OPTIONS);
  const value = root && find(root, at);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const container = node?.parent;
  if (!node || !container) return text;

  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const ownComma = commaAfter(text, node);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const gap = text.slice(previous ? endOf(previous) : container.offset, node.offset);
  const lead = /\n?[ \t]*$/.exec(gap)?.[0] ?? "";
  // What else is on this line must not join a comment on the line above.
  const isSharedLine = !/^,?[ \t]*\n/.test(text.slice(endOf(node)));
  const keepsBreak = isSharedLine && /\/\/.*\n[ \t]*$/.test(gap);
  const from = keepsBreak ? node.offset : node.offset - lead.length;
  const rest = jsonc.applyEdits(text, [
    { offset: from, length: endOf(node) - from, content: "" },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: "" }]),
  ]);

  const inside = rest.slice(container.offset + 1, endOf(container) - 1 - text.length + rest.length);
  if (inside.trim() !== "") return rest;
  if (at.length > 1) return unset(rest, at.slice(0, -1));
  return rest.slice(0, container.offset) + text.slice(endOf(container)).replace(/^\n/, "");
}

/** Of two equal keys the last counts, as it does for a client. */
function find(root: jsonc.Node, at: KeyPath): jsonc.Node | undefined {
  return at.reduce<jsonc.Node | undefined>((node, key) => {
    if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
    const fields = node?.type === "object" ? node.children : [];
    return fields?.findLast((field) => field.children?.[0]?.value === key)?.children?.[1];
  }, root);
}

function commaAfter(text: string, node: jsonc.Node): number | undefined {
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", `\n${indent}`);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, { offset }: jsonc.Node): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: jsonc.Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, added: string): string {
  return text.slice(0, from) + added + text.slice(to);
}
