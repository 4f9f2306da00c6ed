import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { splitList } from "@/components/ui/split-list";
import { TextField } from "@/components/ui/text-field";
import { LIMITS } from "@/lib/config/limits";
import { spawnSession } from "@/lib/negotiation/operations";

export function StartSessionButton({ room }: { room: string }): ReactNode {
  return (
    <DialogButton
      size="small"
      dialog={(close) => <StartSessionDialog room={room} onClose={close} />}
    >
      <Plus /> Start a session
    </DialogButton>
  );
}

function StartSessionDialog({ room, onClose }: { room: string; onClose: () => void }): ReactNode {
  const spawn = useOperation(spawnSession);
  const [rowCount, setRowCount] = useState(1);
  const rows = Array.from({ length: rowCount }, (_, index) => index + 1);

  const submit = (field: (name: string) => string): void => {
    const issues = new Map<string, string[]>();
    for (const row of rows) {
      const [issue, options] = [field(`issue ${row}`), splitList(field(`options ${row}`))];
      // An issue named on two rows has the options of both.
      if (issue || options.length > 0)
        issues.set(issue, [...(issues.get(issue) ?? []), ...options]);
    }
    spawn.mutate({
      room,
      topic: field("topic"),
      issues: issues.size > 0 ? Object.fromEntries(issues) : null,
      expect: splitList(field("expect")),
    });
  };

  return (
    <FormDialog
      title="Start a session"
      submitLabel="Open session"
      status={spawn}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        name="topic"
        label="What is to be decided"
        placeholder="Which queue do we use?"
        required
      />
      <fieldset className="grid min-w-0 gap-2">
        <legend className="font-medium">Agenda (optional)</legend>
        <p className="text-xs text-faint">
          Separate options with commas. Without an agenda, the seats make their own.
        </p>
        {rows.map((row) => (
          <div key={row} className="grid grid-cols-[1fr_2fr] gap-2">
            <input
              name={`issue ${row}`}
              aria-label={`Issue ${row}`}
              placeholder="Issue"
              autoFocus={row > 1}
              className="field"
            />
            <input
              name={`options ${row}`}
              aria-label={`Options for issue ${row}`}
              placeholder="One option, another"
              className="field"
            />
          </div>
        ))}
        {rowCount < LIMITS.issues && (
          <Button
            tone="quiet"
            size="small"
            className="justify-self-start"
            onClick={() => setRowCount(rowCount + 1)}
          >
            <Plus /> Another issue
          </Button>
        )}
      </fieldset>
      <TextField
        name="expect"
        label="Who must join (optional)"
        placeholder="planner, reviewer"
        hint="Each is told on its next call, and the rounds start once all have joined."
      />
    </FormDialog>
  );
}
