import clsx from "clsx";
import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { findDescription, type SessionDetail } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

interface Terms {
  readonly issue: string;
  readonly option: string;
  readonly description?: string;
  readonly tasks: NonNullable<SessionDetail["tasks"]>;
  readonly isInOffer: boolean;
}

/** The options that have a description or tasks, in the agenda's order. */
function termsOf(session: SessionDetail): Terms[] {
  const { issues, issue_options, descriptions, tasks = [], current_offer } = session;
  return issues
    .flatMap((issue) => (issue_options[issue] ?? []).map((option) => ({ issue, option })))
    .map(({ issue, option }) => ({
      issue,
      option,
      description: findDescription(descriptions, issue, option),
      tasks: tasks.filter((task) => task.issue === issue && task.option === option),
      isInOffer: current_offer?.[issue] === option,
    }))
    .filter(({ description, tasks }) => description || tasks.length > 0);
}

export function OptionList({ session }: { session: SessionDetail }): ReactNode {
  const all = termsOf(session);
  if (all.length === 0) return null;
  const mark = session.outcome ? !session.outcome.broken && "chosen" : "on offer";
  return (
    <Section title="What the options mean">
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(18rem,100%),1fr))] gap-3">
        {all.map((terms) => (
          <li
            key={JSON.stringify([terms.issue, terms.option])}
            className={clsx("card p-4 text-sm", terms.isInOffer && mark && "border-accent")}
          >
            <OptionTerms terms={terms}>
              {terms.isInOffer && mark && <Badge tone="accent">{mark}</Badge>}
            </OptionTerms>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** What accepting the standing offer agrees to, beyond its options' names. */
export function OfferTerms({ session }: { session: SessionDetail }): ReactNode {
  return termsOf(session)
    .filter(({ isInOffer }) => isInOffer)
    .map((terms) => <OptionTerms key={terms.issue} terms={terms} />);
}

function OptionTerms({ terms, children }: { terms: Terms; children?: ReactNode }): ReactNode {
  const { issue, option, description, tasks } = terms;
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <p className="flex flex-wrap items-center justify-between gap-2 font-semibold">
        <span className="min-w-0">
          <span className="font-normal text-faint">{issue}:</span> {option}
        </span>
        {children}
      </p>
      {description && <p className="whitespace-pre-line text-soft">{description}</p>}
      {tasks.map(({ text, owner, after }) => (
        <p key={text} className="flex gap-2">
          <Square className="mt-0.5 text-faint" />
          <span className="min-w-0">
            {text} {owner && <span className="font-medium text-accent">@{owner}</span>}
            {after.length > 0 && (
              <span className="block text-xs text-faint">after {listOf(after)}</span>
            )}
          </span>
        </p>
      ))}
    </div>
  );
}
