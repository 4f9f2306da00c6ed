import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import {
  type Brief,
  markReady,
  putBrief,
  type SessionDetail,
  type TableView,
} from "@/lib/modules/sessions/contract";
import { needField, optionField, readIssuesBrief, readNeedsBrief } from "./read-brief";
import { WishList } from "./wish-list";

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
        <NeedQuestions needs={needs} slots={table.slots} saved={saved} />
      ) : (
        <IssueQuestions agenda={agenda} saved={saved} />
      )}
      <TextField
        name="note"
        label="A note for your agent"
        maxLength={2000}
        defaultValue={saved?.note ?? ""}
      />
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

function NeedQuestions(props: {
  needs: string[];
  slots: string[];
  saved: Brief | null;
}): ReactNode {
  const { needs, slots, saved } = props;
  return (
    <>
      <WishList
        legend="What would you take on?"
        items={needs}
        nameOf={needField}
        labels={{ like: "Gladly", open: "If needed", avoid: "Rather not" }}
        liked={saved?.like}
        avoided={saved?.avoid}
      />
      {slots.length > 0 && (
        <fieldset className="flex min-w-0 flex-wrap gap-2">
          <legend className="eyebrow mb-2 text-faint">When are you free?</legend>
          {slots.map((slot) => (
            <label
              key={slot}
              className="flex min-h-10 cursor-pointer items-center gap-2 rounded-full border border-edge px-3.5 has-checked:border-accent has-checked:bg-accent-wash"
            >
              <input
                type="checkbox"
                name="slot"
                value={slot}
                defaultChecked={saved?.slots?.includes(slot)}
              />
              {slot}
            </label>
          ))}
        </fieldset>
      )}
      <TextField
        name="minutes"
        label="The most minutes you can give"
        type="number"
        inputMode="numeric"
        min={0}
        defaultValue={saved?.max_minutes ?? ""}
      />
    </>
  );
}

function IssueQuestions(props: { agenda: [string, string[]][]; saved: Brief | null }): ReactNode {
  const { ranking, never } = props.saved?.preferences ?? {};
  const liked = new Map(Object.entries(ranking ?? {}));
  const avoided = new Map(Object.entries(never ?? {}));
  return props.agenda.map(([issue, options]) => (
    <WishList
      key={issue}
      legend={issue}
      items={options}
      nameOf={(option) => optionField(issue, option)}
      labels={{ like: "Prefer", open: "Could do", avoid: "Never" }}
      liked={liked.get(issue)}
      avoided={avoided.get(issue)}
    />
  ));
}
