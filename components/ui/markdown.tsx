import clsx from "clsx";
import type { Nodes } from "mdast";
import { Component, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Link } from "./link";
import { asTyped } from "./markdown-as-typed";
import { isTooHardToParse } from "./markdown-limits";

const INLINE = ["a", "code", "del", "em", "img", "strong"];
const ABSOLUTE = /^(https?:\/\/|mailto:)/i;

const COMPONENTS: Components = {
  h1: "h2",
  h5: "h4",
  h6: "h4",
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  // Loading an image would tell its host who is reading.
  img: ({ src, alt }) => <SafeLink href={String(src ?? "")}>[image{alt && `: ${alt}`}]</SafeLink>,
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "Open"} />
  ),
  table: ({ children }) => (
    <div role="group" aria-label="Table" tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
};

interface Props {
  readonly text: string;
  /** One line, such as a task's. It is shown as typed. */
  readonly isInline?: boolean;
  /** A message and not a document: signs that are not plainly markdown stay. */
  readonly isTyped?: boolean;
  /** Where a relative link leads. Without it, such a link is only text. */
  readonly resolve?: (path: string) => string | undefined;
  /** Syntax and elements that only some texts have. */
  readonly plugin?: () => (tree: Nodes) => void;
  readonly components?: Components;
  readonly className?: string;
}

/** Someone else's text. HTML in it is shown as written, and it loads and runs nothing. */
export const Markdown = memo(function Markdown(props: Props): ReactNode {
  const {
    text,
    isInline = false,
    isTyped = isInline,
    resolve,
    plugin,
    components,
    className,
  } = props;
  const Wrapper = isInline ? "span" : "div";
  const plain = <span className="whitespace-pre-wrap">{text}</span>;
  return (
    <Wrapper className={clsx("prose", className)} dir={isInline ? undefined : "auto"}>
      {isTooHardToParse(text) ? (
        plain
      ) : (
        <Fallback key={text} to={plain}>
          <ReactMarkdown
            remarkPlugins={[
              remarkGfm,
              isTyped ? [asTyped, { text, isLine: isInline }] : () => dropComments,
              ...(plugin ? [plugin] : []),
            ]}
            components={{ ...COMPONENTS, ...components }}
            allowedElements={isInline ? INLINE : undefined}
            unwrapDisallowed
            urlTransform={(url) =>
              ABSOLUTE.test(url) ? url : defaultUrlTransform(url) && resolve?.(url)
            }
          >
            {text}
          </ReactMarkdown>
        </Fallback>
      )}
    </Wrapper>
  );
});

export function SafeLink({
  href,
  children,
}: {
  href?: string | null;
  children: ReactNode;
}): ReactNode {
  if (href?.startsWith("/rooms/")) {
    return (
      <Link href={href} className="link">
        {children}
      </Link>
    );
  }
  if (!href || !ABSOLUTE.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="link">
      {children}
    </a>
  );
}

function dropComments(node: Nodes): void {
  if (node.type === "html") node.value = node.value.replace(/<!--[^]*?-->/g, "");
  if ("children" in node) node.children.forEach(dropComments);
}

/** Deep nesting that `isTooHardToParse` misses overflows the parser's stack. */
class Fallback extends Component<{ to: ReactNode; children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): object {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    return this.state.hasFailed ? this.props.to : this.props.children;
  }
}
