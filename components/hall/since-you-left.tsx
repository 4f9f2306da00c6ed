import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useDigest } from "@/components/hooks/use-digest";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { useWaiting } from "@/components/hooks/use-waiting";
import { Button } from "@/components/ui/button";
import { memoryHref, messageHref, planHref, sessionHref, taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Ago } from "@/components/ui/time";
import { formatNumber } from "@/components/ui/wording";
import {
  type Digest,
  DIGEST_PARTS,
  type DigestLine,
  type DigestPart,
  markDigestRead,
} from "@/lib/modules/overview/contract";
import { listOf } from "@/lib/platform/text/list-of";

const AT_FIRST = 5;

/** What needs the person has its own list, beside this one. */
const PARTS = DIGEST_PARTS.filter(([name]) => name !== "needs");

export function SinceYouLeft({ className }: { className?: string }): ReactNode {
  const query = useDigest();
  const [handle] = useOwnHandle();
  const clear = useOperation(markDigestRead);
  const digest = query.data;

  const aside = digest && digest.done.total + digest.decided.total > 0 && (
    <Button
      tone="quiet"
      size="small"
      onClick={() => clear.mutate({ handle, until: digest.until, clear: true })}
    >
      Mark as read
    </Button>
  );

  return (
    <Section title="Since you left" aside={aside} className={className}>
      <Loaded query={query} what="the digest">
        {(loaded) => <Parts digest={loaded} />}
      </Loaded>
      <ErrorNotice error={clear.error} className="mt-2" />
    </Section>
  );
}

/** On a phone only the summary shows at first, which leaves the screen to what waits. */
function Parts({ digest }: { digest: Digest }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { count } = useWaiting();
  const parts = PARTS.filter(([name]) => digest[name].total > 0);
  const doers = [...new Set(digest.done.lines.flatMap(({ by }) => by))];

  const figures = [
    ...parts.map(([name, heading]) => {
      const who = name === "done" && doers.length > 0 ? ` by ${someOf(doers)}` : "";
      const landed = name === "done" ? describeLanded(digest.done) : "";
      return `${formatNumber(digest[name].total)} ${heading.toLowerCase()}${who}${landed}`;
    }),
    ...(count > 0 ? [`${formatNumber(count)} ${count === 1 ? "needs" : "need"} you`] : []),
  ];

  return (
    <div className="card text-sm">
      <p className="px-4 py-2.5">
        <span className={figures.length > 0 ? "font-medium" : "text-faint"}>
          {figures.join(" · ") || "Nothing was finished or decided, and nothing is stuck."}
        </span>{" "}
        {digest.since && (
          <span className="text-xs text-faint">
            You left <Ago time={digest.since} />.{" "}
          </span>
        )}
        {parts.length > 0 && (
          <button
            type="button"
            aria-expanded={isOpen}
            className="link text-xs lg:hidden"
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? "Hide" : "Show"}
          </button>
        )}
      </p>

      {parts.map(([name, heading]) => (
        <Part
          key={name}
          heading={heading}
          part={digest[name]}
          isAlarming={name === "stuck"}
          className={isOpen ? undefined : "max-lg:hidden"}
        />
      ))}
    </div>
  );
}

/** Nothing where git has not spoken, or where some lines are missing. */
function describeLanded({ lines, total }: DigestPart): string {
  const landed = lines.filter(({ note }) => note === "landed").length;
  if (lines.length < total || lines.every(({ note }) => note === null)) return "";
  return `, ${landed === total ? "all" : formatNumber(landed)} landed`;
}

function someOf(names: readonly string[]): string {
  const more = names.length - AT_FIRST;
  return listOf([...names.slice(0, AT_FIRST), ...(more > 0 ? [`${more} more`] : [])]);
}

interface PartProps {
  readonly heading: string;
  readonly part: DigestPart;
  readonly isAlarming: boolean;
  readonly className?: string;
}

function Part({ heading, part: { lines, total }, isAlarming, className }: PartProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? lines : lines.slice(0, AT_FIRST);

  return (
    <div className={clsx("gap-x-3 border-t border-line px-4 py-2.5 sm:flex", className)}>
      <h3 className={clsx("eyebrow w-22 shrink-0 pt-1", isAlarming ? "text-amber" : "text-faint")}>
        {heading}
      </h3>
      <div className="min-w-0 flex-1">
        <ul className="grid grid-cols-1 gap-1">
          {shown.map((line, place) => (
            <Line key={`${place} ${line.source.id}`} line={line} />
          ))}
        </ul>
        {shown.length < lines.length ? (
          <button type="button" className="link mt-1 text-xs" onClick={() => setShowsAll(true)}>
            Show {formatNumber(total - shown.length)} more
          </button>
        ) : (
          total > lines.length && (
            <p className="mt-1 text-xs text-faint">
              {formatNumber(total - lines.length)} older ones are in their rooms.
            </p>
          )
        )}
      </div>
    </div>
  );
}

function Line({ line }: { line: DigestLine }): ReactNode {
  const { text, by, note, room, at } = line;

  return (
    <li>
      <Link href={hrefOf(line)} className="mr-1 hover:underline">
        {text}
      </Link>{" "}
      <span className="text-xs text-faint">
        {[listOf(by), note, room].filter(Boolean).join(" · ")}
        {at && (
          <>
            {" · "}
            <Ago time={at} />
          </>
        )}
      </span>
    </li>
  );
}

function hrefOf({ room, source: { type, id } }: DigestLine): string {
  if (room === null || type === "forecast") return "#working";

  return {
    inbox: "#waiting",
    task: taskHref(room, id),
    plan: planHref(room),
    session: sessionHref(room, id),
    memory: memoryHref(room, id),
    message: messageHref(room, id),
  }[type];
}
