import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOverview } from "@/components/hooks/use-overview";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import { createToken } from "@/lib/modules/access/contract";
import type { OutputOf } from "@/lib/platform/operations/define";

export type Issued = OutputOf<typeof createToken>;

interface Props {
  readonly onIssued: (issued: Issued) => void;
  readonly onClose: () => void;
}

export function NewTokenDialog({ onIssued, onClose }: Props): ReactNode {
  const names = useOverview().data?.rooms.map(({ name }) => name) ?? [];
  const [isForAll, setForAll] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  const create = useOperation(createToken);

  const submit = (field: (name: string) => string): void => {
    const rooms = isForAll ? null : names.filter((name) => field(`room ${name}`));
    if (rooms?.length === 0) return setError(new Error("Choose a room, or every room."));
    setError(null);
    const onSuccess = (issued: Issued): void => {
      onIssued(issued);
      onClose();
    };
    create.mutate({ handle: field("handle"), rooms }, { onSuccess });
  };

  return (
    <FormDialog
      title="A new token"
      submitLabel="Create token"
      status={{ isPending: create.isPending, error: error ?? create.error }}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField name="handle" label="Name" hint="The only one that it can act as." required />
      <fieldset className="grid max-h-60 min-w-0 gap-1.5 overflow-y-auto">
        <legend className="mb-1.5 font-medium">Rooms</legend>
        <label className="flex items-center gap-2">
          <input
            type="checkbox"
            className="size-4 shrink-0"
            checked={isForAll}
            onChange={(event) => setForAll(event.target.checked)}
          />
          Every room, and those to come
        </label>
        {!isForAll &&
          names.map((name) => (
            <label key={name} className="flex items-center gap-2 font-mono text-xs leading-6">
              <input type="checkbox" className="size-4 shrink-0" name={`room ${name}`} />
              {name}
            </label>
          ))}
      </fieldset>
    </FormDialog>
  );
}
