import { type ReactNode, useId } from "react";
import { Button } from "./button";
import { Modal } from "./modal";
import { ErrorNotice } from "./notice";

interface Props {
  readonly title: string;
  readonly submitLabel: string;
  /** For what cannot be taken back. */
  readonly isGrave?: boolean;
  readonly status?: { readonly isPending?: boolean; readonly error: Error | null };
  readonly onSubmit: (field: (name: string) => string) => void;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A modal form, open for as long as it is rendered. */
export function FormDialog(props: Props): ReactNode {
  const { title, submitLabel, isGrave, status, onSubmit, onClose, children } = props;

  const titleId = useId();

  return (
    <Modal
      aria-labelledby={titleId}
      onClose={onClose}
      className="card m-auto w-[min(34rem,100vw-1.5rem)] max-w-none animate-arrive p-6 text-left text-sm text-ink shadow-2xl backdrop:bg-[#17130a]/55"
    >
      <form
        className="grid gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          onSubmit((name) => String(form.get(name) ?? "").trim());
        }}
      >
        <h2 id={titleId} className="display text-3xl">
          {title}
        </h2>
        {children}
        <ErrorNotice error={status?.error} />
        <div className="mt-1 flex justify-end gap-2">
          <Button tone="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" tone={isGrave ? "grave" : "primary"} isBusy={status?.isPending}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
