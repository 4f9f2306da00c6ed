import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import {
  type Brief,
  findDescription,
  markReady,
  putBrief,
  type SessionDetail,
  type TableView,
} from "@/lib/modules/sessions/contract";
import { NeedQuestions } from "./need-questions";
import { optionField, readIssuesBrief, readNeedsBrief } from "./read-brief";
import { savedWish, type Wish, WishList, WishRow } from "./wish-list";

interface Props {
  readonly table: TableView;
  readonly session: SessionDetail;
  readonly saved: Brief | null;
  readonly onSaved?: () => void;
}

export function BriefForm({ table, session, saved, onSaved }: Props): ReactNode {
  const [put, ready] = [useOperation(putBrief), useOperation(markReady)];
  const save = useMutation({
    mutationFn: async (brief: Brief) => {
      await put.mutateAsync({ room: table.session, ...brief });
      await ready.mutateAsync({ room: table.session, stage: "brief" });
    },
    onSuccess: onSaved,
  });
  const needs = table.needs.map(({ title }) => title);
  const agenda = session.issues.map((issue): [string, string[]] => [
    issue,
    session.issue_options[issue] ?? [],
  ]);

  return (
    <form
      aria-label="Your brief"
      className="grid grid-cols-1 gap-5 text-sm"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        const isOnNeeds = table.kind === "needs";
        save.mutate(isOnNeeds ? readNeedsBrief(form, needs, saved) : readIssuesBrief(form, agenda));
      }}
    >
      {table.kind === "needs" ? (
        <NeedQuestions table={table} saved={saved} />
      ) : (
        <IssueQuestions agenda={agenda} descriptions={session.descriptions} saved={saved} />
      )}
      <ErrorNotice error={save.error} />
      <Button type="submit" tone="primary" className="min-h-11" isBusy={save.isPending}>
        {saved ? "Save my brief" : "Brief my agent"}
      </Button>
      <p className="-mt-2 flex gap-2 text-xs text-faint">
        <Lock /> No other seat can read your answers. They are erased when the Table is closed, or
        after 7 days.
      </p>
    </form>
  );
}

const LABELS = { like: "Prefer", open: "Could do", avoid: "Never" };

function IssueQuestions(props: {
  agenda: [string, string[]][];
  descriptions: SessionDetail["descriptions"];
  saved: Brief | null;
}): ReactNode {
  const { agenda, descriptions, saved } = props;
  const [chosen, setChosen] = useState<ReadonlyMap<string, Wish>>(new Map());
  const liked = new Map(Object.entries(saved?.preferences?.ranking ?? {}));
  const avoided = new Map(Object.entries(saved?.preferences?.never ?? {}));
  return (
    <>
      {agenda.map(([issue, options]) => (
        <WishList key={issue} legend={issue}>
          {options.map((option) => {
            const name = optionField(issue, option);
            const before = savedWish(option, { like: liked.get(issue), avoid: avoided.get(issue) });
            const wish = chosen.get(name) ?? before ?? "open";
            return (
              <WishRow
                key={option}
                item={option}
                hint={findDescription(descriptions, issue, option)}
                labels={LABELS}
                wish={wish}
                onChange={(next) => setChosen(new Map(chosen).set(name, next))}
              >
                <input type="hidden" name={name} value={wish} />
              </WishRow>
            );
          })}
        </WishList>
      ))}
      <TextField
        name="note"
        label="A note for your agent"
        maxLength={2000}
        defaultValue={saved?.note ?? ""}
      />
    </>
  );
}
