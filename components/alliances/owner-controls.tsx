import { useQuery } from "@tanstack/react-query";
import { KeyRound, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { useOperation } from "@/components/hooks/use-operation";
import { Command } from "@/components/ui/command";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { countOf } from "@/components/ui/wording";
import {
  type AllianceView,
  getAllianceCode,
  type NodeView,
  removeAlliance,
  removeNode,
  rotateAllianceCode,
} from "@/lib/modules/node/contract";

interface Props {
  readonly alliance: AllianceView;
}

export function CodeButton({ alliance }: Props): ReactNode {
  return (
    <DialogButton
      tone="quiet"
      size="small"
      dialog={(close) => <CodeDialog alliance={alliance} onClose={close} />}
    >
      <KeyRound /> Show the code
    </DialogButton>
  );
}

function CodeDialog({ alliance, onClose }: Props & { onClose: () => void }): ReactNode {
  const input = { alliance: alliance.id };
  const query = useQuery({ ...operationQuery(getAllianceCode, input), gcTime: 0 });
  const rotate = useOperation(rotateAllianceCode);
  const [isAsking, setAsking] = useState(false);

  if (isAsking) {
    return (
      <FormDialog
        key="question"
        title={`Replace the code of ${alliance.name}?`}
        submitLabel="Replace it"
        isGrave
        status={rotate}
        onSubmit={() => rotate.mutate(input, { onSuccess: () => setAsking(false) })}
        onClose={() => setAsking(false)}
      >
        <p className="text-soft">
          The present code stops working, and every builder has to enter the new one. The pool stays
          as it is.
        </p>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={`The code of ${alliance.name}`}
      submitLabel="Replace the code"
      isGrave
      onSubmit={() => setAsking(true)}
      onClose={onClose}
    >
      <Loaded query={query} what="the code">
        {({ code }) => <Command kind="code">{code}</Command>}
      </Loaded>
      <p className="text-soft">Whoever has it can read the prompt and register a node.</p>
    </FormDialog>
  );
}

export function RemoveAllianceButton({ alliance: { id, name, nodes } }: Props): ReactNode {
  const remove = useOperation(removeAlliance);
  return (
    <RemoveButton name={name} status={remove} onRemove={() => remove.mutate({ alliance: id })}>
      Its code stops working, and its pool of {countOf(nodes, "node")} goes for good.
    </RemoveButton>
  );
}

export function RemoveNodeButton({ node: { id, alliance, app } }: { node: NodeView }): ReactNode {
  const remove = useOperation(removeNode);
  return (
    <RemoveButton name={app} status={remove} onRemove={() => remove.mutate({ alliance, node: id })}>
      Anyone with the check-in code can then register its origin. To keep it out, replace the code
      too.
    </RemoveButton>
  );
}

interface RemoveProps {
  readonly name: string;
  readonly status: { readonly isPending: boolean; readonly error: Error | null };
  readonly onRemove: () => void;
  readonly children: ReactNode;
}

function RemoveButton({ name, status, onRemove, children }: RemoveProps): ReactNode {
  return (
    <DialogButton
      tone="quiet"
      size="icon"
      aria-label={`Remove ${name}`}
      dialog={(close) => (
        <FormDialog
          title={`Remove ${name}?`}
          submitLabel="Remove"
          isGrave
          status={status}
          onSubmit={onRemove}
          onClose={close}
        >
          <p className="text-soft">{children}</p>
        </FormDialog>
      )}
    >
      <Trash2 />
    </DialogButton>
  );
}
