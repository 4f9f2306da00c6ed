import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { client } from "@/components/data/client";
import { useHosting } from "@/components/hooks/use-hosting";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { sessionHref } from "@/components/ui/hrefs";
import { Segmented } from "@/components/ui/segmented";
import { splitList } from "@/components/ui/split-list";
import { TextField } from "@/components/ui/text-field";
import {
  acceptInvite,
  createInvite,
  spawnSession,
  type TableView,
} from "@/lib/modules/sessions/contract";
import type { InputOf } from "@/lib/platform/operations/define";
import { type Column, FieldRows, readRows } from "./field-rows";
import { splitOptions } from "./split-options";
import { Understood } from "./understood";

type Agenda = Pick<InputOf<typeof spawnSession>, "issues" | "needs" | "slots">;

const KINDS = { issues: "Decide something", needs: "Divide work" };
const TITLES = { issues: "Start a session", needs: "Open a Table" };

const ISSUE_COLUMNS: Column[] = [
  { name: "issue", label: "Issue", placeholder: "Issue" },
  {
    name: "options",
    label: "Options for issue",
    placeholder: "One option, another",
    listOf: "option",
  },
];

const NEED_COLUMNS: Column[] = [
  { name: "need", label: "Need", placeholder: "Something to be done" },
  { name: "minutes", label: "Minutes for need", placeholder: "Minutes", type: "number" },
  { name: "time", label: "Time for need", placeholder: "When" },
];

interface Props {
  readonly room: string;
  readonly kind: TableView["kind"];
}

export function StartSessionButton(props: Props): ReactNode {
  return (
    <DialogButton
      size="small"
      dialog={(close) => <StartSessionDialog {...props} onClose={close} />}
    >
      <Plus /> {TITLES[props.kind]}
    </DialogButton>
  );
}

function StartSessionDialog({
  room,
  kind: firstKind,
  onClose,
}: Props & { onClose: () => void }): ReactNode {
  const spawn = useOperation(spawnSession);
  const router = useRouter();
  const [, beginHosting] = useHosting(room);
  const [kind, setKind] = useState(firstKind);
  const [fault, setFault] = useState<Error>();
  const [slots, setSlots] = useState("");
  const [name] = useOwnHandle();
  const isOnNeeds = kind === "needs";

  const open = async (
    topic: string,
    agenda: Agenda,
    others: string[],
    isSeated: boolean,
  ): Promise<void> => {
    const expect = isSeated && others.length > 0 ? [name, ...others] : others;
    const { short_id, session_room } = await spawn.mutateAsync({ room, topic, expect, ...agenda });
    if (isSeated) {
      const { code } = await client.call(createInvite, { room: session_room });
      // If the seat cannot be had under this name, that page asks for another.
      await client.call(acceptInvite, { code, name }).finally(() => router.push(`/join/${code}`));
    } else if (isOnNeeds) router.push(sessionHref(room, short_id));
  };

  const submit = (field: (name: string) => string): void => {
    const agenda = isOnNeeds ? readNeeds(field) : readIssues(field);
    const isEmpty = agenda.needs?.length === 0;
    setFault(isEmpty ? new Error("Name at least one need.") : undefined);
    if (isEmpty) return;
    beginHosting();
    // Awaited, because this dialog is gone by the time that a mutation's own callback would run.
    open(field("topic"), agenda, splitList(field("expect")), field("seat") !== "").catch(setFault);
  };

  return (
    <FormDialog
      title={TITLES[kind]}
      submitLabel={isOnNeeds ? "Open the Table" : "Open session"}
      status={{ isPending: spawn.isPending, error: fault ?? null }}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        name="topic"
        label={isOnNeeds ? "The goal" : "What is to be decided"}
        placeholder={isOnNeeds ? "A get-together on Saturday" : "Which queue do we use?"}
        required
      />
      <div className="flex">
        <Segmented label="Kind of session" options={KINDS} value={kind} onChange={setKind} />
      </div>
      <div hidden={isOnNeeds}>
        <FieldRows
          legend="Agenda (optional)"
          hint="Separate options with commas, or with semicolons if they hold commas. Without an agenda, the seats make their own."
          columns={ISSUE_COLUMNS}
          rowClass="grid-cols-[1fr_2fr]"
          rowsAtFirst={1}
          addLabel="Another issue"
        />
      </div>
      <div hidden={!isOnNeeds} className="grid gap-4">
        <FieldRows
          legend="Needs"
          hint="Each goes to one seat that offers to take it. The minutes and the time are optional."
          columns={NEED_COLUMNS}
          rowClass="grid-cols-2 max-sm:mb-1 max-sm:*:first:col-span-2 sm:grid-cols-[1fr_6.5rem_8rem]"
          rowsAtFirst={3}
          addLabel="Another need"
        />
        <TextField
          name="slots"
          label="Times to meet (optional)"
          placeholder="Saturday morning, Sunday evening"
          hint="Only the times that suit everyone are shown to the others."
          onChange={(event) => setSlots(event.target.value)}
        />
        <Understood text={slots} noun="time" />
      </div>
      <TextField
        name="expect"
        label="Who must join (optional)"
        placeholder="planner, reviewer"
        hint="Each agent is told on its next call, and the session starts once all have joined."
      />
      <label className="flex min-h-9 cursor-pointer items-center gap-2 font-medium">
        <input type="checkbox" name="seat" /> Seat me too
        <span className="min-w-0 truncate font-normal text-faint">as {name}</span>
      </label>
    </FormDialog>
  );
}

/** An issue named on two rows has the options of both. */
function readIssues(field: (name: string) => string): Agenda {
  const issues = new Map<string, string[]>();
  for (const [issue = "", options = ""] of readRows(ISSUE_COLUMNS, field)) {
    issues.set(issue, [...(issues.get(issue) ?? []), ...splitOptions(options)]);
  }
  return { issues: issues.size > 0 ? Object.fromEntries(issues) : null };
}

function readNeeds(field: (name: string) => string): Agenda {
  const needs = readRows(NEED_COLUMNS, field).map(([title = "", minutes, time]) => ({
    title,
    time: time || null,
    minutes: minutes ? Number(minutes) : null,
  }));
  return { needs, slots: splitOptions(field("slots")) };
}
