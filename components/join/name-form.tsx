import type { ReactNode } from "react";
import { useIsInHall, useLogin } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import { acceptInvite, type TableView } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

export function NameForm({ code, table }: { code: string; table: TableView }): ReactNode {
  const accept = useOperation(acceptInvite);
  const fixedName = useLogin()?.handle ?? undefined;
  const [ownName] = useOwnHandle();
  const isOwnNameFree = useIsInHall() && table.seats.every(({ handle }) => handle !== ownName);
  const expected = table.waiting_for;
  return (
    <form
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        accept.mutate({ code, name: String(new FormData(event.currentTarget).get("name")).trim() });
      }}
    >
      <TextField
        name="name"
        label="Your name"
        hint={expected.length > 0 ? `Still expected: ${listOf(expected)}.` : undefined}
        defaultValue={fixedName ?? (isOwnNameFree ? ownName : undefined)}
        readOnly={fixedName !== undefined}
        autoComplete="given-name"
        enterKeyHint="go"
        maxLength={60}
        required
      />
      <ErrorNotice error={accept.error} />
      <Button type="submit" tone="primary" className="min-h-11" isBusy={accept.isPending}>
        Take a seat
      </Button>
      <p className="text-center text-xs text-balance text-faint">
        An agent will speak for you. Only you can commit to anything.
      </p>
    </form>
  );
}
