import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useCallback, useEffect, useMemo } from "react";
import type { Components } from "react-markdown";
import { operationQuery } from "@/components/data/operation-query";
import { memoryHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Markdown, SafeLink } from "@/components/ui/markdown";
import {
  decodeTarget,
  findKeyFault,
  findLinks,
  folderOf,
  followPath,
  resolveLinks,
} from "@/lib/modules/memory/contract";
import { ID_PREFIX, noteSyntax, slugOf, withoutShortcodes } from "./note-syntax";

const MOST_RESOLVED = 500;
const OTHER_FILE = /\.(?!md$)[a-z][a-z\d]{1,4}$/i;
const NOT_IN_ROOM = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;
/** Marks the address of a note that is yet to be written. */
const MISSING = "?missing";

const COMPONENTS: Components = {
  a({ href, id, children, "aria-label": label }) {
    if (href?.startsWith("#")) {
      return (
        <a href={href} id={id} aria-label={label} className="link">
          {children}
        </a>
      );
    }
    if (!href?.startsWith("/rooms/") || !href.endsWith(MISSING)) {
      return <SafeLink href={href}>{children}</SafeLink>;
    }
    return (
      <Link
        href={href.slice(0, -MISSING.length)}
        title="No such note yet"
        className="link text-soft! decoration-dashed!"
      >
        {children}
      </Link>
    );
  },
};

interface Props {
  readonly room: string;
  readonly memoryKey: string;
  readonly text: string;
  readonly className?: string;
}

/** A note's markdown, whose links to other notes, to its sections and to its footnotes all work. */
export function NoteText({ room, memoryKey: from, text, className }: Props): ReactNode {
  const targets = useMemo(
    () => [...new Set(findLinks(text).map(({ target }) => target))].slice(0, MOST_RESOLVED),
    [text],
  );
  const { data: resolved } = useQuery({
    ...operationQuery(resolveLinks, { room, from, targets }),
    enabled: targets.length > 0,
    placeholderData: keepPreviousData,
  });

  const resolve = useCallback(
    (url: string): string | undefined => {
      const [path = "", section] = url.split("#");
      if (path === "" || NOT_IN_ROOM.test(path))
        return path === "" ? toFragment(section) : undefined;

      const target = decodeTarget(path.replace(/\?.*/, ""));
      const { key } = resolved?.find((link) => link.target === target) ?? {};
      if (key) return memoryHref(room, key) + (toFragment(section) ?? "");

      const folder = target.startsWith("/") ? "" : folderOf(from);
      const guess = followPath(folder, target.replace(/\.md$/i, ""));
      if (OTHER_FILE.test(target) || findKeyFault(guess)) return undefined;
      return memoryHref(room, guess) + (key === null ? MISSING : (toFragment(section) ?? ""));
    },
    [room, from, resolved],
  );

  // The browser looked for the section before the note had arrived.
  useEffect(() => {
    const fragment = toFragment(location.hash.slice(1));
    if (fragment) document.getElementById(decodeTarget(fragment.slice(1)))?.scrollIntoView();
  }, [from]);

  return (
    <Markdown
      text={withoutShortcodes(text)}
      resolve={resolve}
      plugin={noteSyntax}
      components={COMPONENTS}
      className={className}
    />
  );
}

function toFragment(section: string | undefined): string | undefined {
  if (!section) return undefined;
  return `#${section.startsWith(ID_PREFIX) ? section : ID_PREFIX + slugOf(decodeTarget(section))}`;
}
