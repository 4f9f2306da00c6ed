import type { Link, Nodes, PhrasingContent } from "mdast";

/** Footnotes have it too. It keeps a heading's id apart from those of the page around the note. */
export const ID_PREFIX = "user-content-";

const WIKILINK = /!?\[\[([^[\]|#\n]{0,500})(?:#([^[\]|\n]{0,500}))?(?:\|([^[\]\n]{0,500}))?\]\]/g;
const HUGO_REF = /(?<=\]\(|\]: )\{\{[<%] ?(?:rel)?ref +"([^"\n]{1,500})" ?[>%]\}\}/g;

/** As GitHub names a heading. Obsidian's `#A heading` comes to the same. */
export function slugOf(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** Markdown takes no spaces in a link's target, so Hugo's `ref` has to go before it is parsed. */
export function withoutShortcodes(text: string): string {
  return text.replace(HUGO_REF, (_, target: string) => `<${target}>`);
}

/** A remark plugin that makes links of `[[wikilinks]]`, and gives each heading an id. */
export function noteSyntax(): (tree: Nodes) => void {
  return (tree) => {
    const seen = new Map<string, number>();
    const visit = (node: Nodes): void => {
      if (node.type === "heading") {
        const slug = slugOf(textOf(node));
        const count = seen.get(slug) ?? 0;
        seen.set(slug, count + 1);
        node.data = { hProperties: { id: `${ID_PREFIX}${slug}${count > 0 ? `-${count}` : ""}` } };
      }
      if (!("children" in node) || node.type === "link") return;

      node.children.forEach(visit);
      const children: Nodes[] = node.children;
      Object.assign(node, {
        children: children.flatMap<Nodes>((child) =>
          child.type === "text" ? splitLinks(child.value) : child,
        ),
      });
    };
    visit(tree);
  };
}

function textOf(node: Nodes): string {
  if ("value" in node) return node.value;
  return "children" in node ? node.children.map(textOf).join("") : "";
}

function splitLinks(text: string): PhrasingContent[] {
  const parts: PhrasingContent[] = [];
  let position = 0;
  for (const { 0: whole, 1: name = "", 2: section, 3: label, index } of text.matchAll(WIKILINK)) {
    if (name.trim() === "" && !section) continue;
    parts.push(
      { type: "text", value: text.slice(position, index) },
      toLink(name.trim(), section, label),
    );
    position = index + whole.length;
  }
  return [...parts, { type: "text", value: text.slice(position) }];
}

function toLink(name: string, section: string | undefined, label: string | undefined): Link {
  const url = encodeURIComponent(name) + (section ? `#${encodeURIComponent(section)}` : "");
  const value = label ?? [name, section].filter(Boolean).join(" › ");
  return { type: "link", url, children: [{ type: "text", value }] };
}
