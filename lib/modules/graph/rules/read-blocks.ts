import MarkdownIt from "markdown-it";

type Token = ReturnType<InstanceType<typeof MarkdownIt>["parse"]>[number];

/** A heading, a paragraph or a table cell. Code blocks and HTML are left out. */
export interface Block {
  readonly tag: string;
  /** Its words, with each code span in backticks. */
  readonly text: string;
  /** `at` is where in `text` each link starts. */
  readonly links: readonly { readonly href: string; readonly at: number }[];
  /** The nearest heading above it. */
  readonly section: string;
}

const parser = new MarkdownIt({ html: true, linkify: true });

export function readBlocks(markdown: string): Block[] {
  const tokens = parser.parse(markdown, {});
  let section = "";
  return tokens.flatMap(({ type, children }, index) => {
    if (type !== "inline") return [];
    const block = { tag: tokens[index - 1]?.tag ?? "p", section, ...readInline(children ?? []) };
    if (isHeading(block)) section = block.text;
    return block;
  });
}

export function isHeading({ tag }: Block): boolean {
  return /^h\d$/.test(tag);
}

function readInline(tokens: readonly Token[]): Pick<Block, "text" | "links"> {
  const links: { href: string; at: number }[] = [];
  let text = "";
  for (const token of tokens) {
    if (token.type === "text") text += token.content;
    else if (token.type === "code_inline") text += `\`${token.content}\``;
    else if (token.type.endsWith("break")) text += "\n";
    else if (token.type === "link_open") {
      links.push({ href: String(token.attrGet("href")), at: text.length });
    }
  }
  return { text, links };
}
