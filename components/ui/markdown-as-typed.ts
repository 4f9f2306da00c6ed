import type { Nodes, Parents, Root } from "mdast";
import type {} from "remark-parse";
import type { Processor } from "unified";

/** Syntax that takes characters away, and that a task or a message seldom means. */
const NEVER = [
  ...["blockQuote", "characterEscape", "characterReference", "codeIndented", "definition"],
  ...["gfmFootnoteDefinition", "hardBreakEscape", "htmlFlow", "htmlText", "setextUnderline"],
  "thematicBreak",
];
const NOT_IN_A_LINE = ["codeFenced", "headingAtx", "list", "table"];

/** A remark plugin for text that was typed with no thought of markdown, though it may hold some. */
export function asTyped(
  this: Processor,
  { text, isLine }: { text: string; isLine: boolean },
): (root: Root) => void {
  const disable = { null: isLine ? [...NEVER, ...NOT_IN_A_LINE] : NEVER };
  this.data("micromarkExtensions", [...(this.data("micromarkExtensions") ?? []), { disable }]);
  return (root) => restore(root, text);
}

function restore(parent: Parents, text: string): void {
  for (const [index, node] of parent.children.entries()) {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    const source = text.slice(start, end);
    if (isMeant(node, source, text.charAt(start - 1), text.slice(end, end + 2))) {
      if ("children" in node) restore(node, text);
      continue;
    }
    const literal = { type: "text", value: source } as const;
    const isBlock = node.type === "list" || node.type === "heading";
    parent.children[index] = isBlock ? { type: "paragraph", children: [literal] } : literal;
  }
}

function isMeant(node: Nodes, source: string, before: string, after: string): boolean {
  switch (node.type) {
    // Around whole words, unlike in `__init__.py`, `2*3*4` or `src/*.tmp and lib/*.bak`.
    case "emphasis":
    case "strong":
    case "delete":
      return (
        /^(?:\*+|~~)[\p{L}\p{N}`["“]/u.test(source) &&
        !/[/\\]\*+$/.test(source) &&
        /^[\s(["“*]?$/.test(before) &&
        /^(?:$|[\s)\]"”*]|[.,;:!?](?:$|\W))/.test(after)
      );
    // One line that starts with a sign is a number, a diff or a comment.
    case "list":
      return node.children.length > 1;
    case "heading":
      return node.depth > 1 && after !== "";
    // Unlike `handlers[name](event)`.
    case "link":
    case "image":
      return /^(?:https?:\/\/|mailto:|\/rooms\/)/i.test(node.url);
    default:
      return true;
  }
}
