"use client";

import { type ReactNode, useEffect } from "react";
import { client } from "@/components/data/client";
import { useAction } from "@/components/hooks/use-action";
import { useIsInHall, useLogin } from "@/components/hooks/use-login";
import { PageTitle } from "@/components/shell/page-title";
import { Button, buttonClass } from "@/components/ui/button";
import { Command } from "@/components/ui/command";
import { sessionHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { SporePrint } from "@/components/ui/spore-print";
import { TextField } from "@/components/ui/text-field";
import { signIn } from "@/lib/modules/access/contract";
import { returnAddress } from "./return-path";

/** A whole load, so that nothing read as somebody else stays in the page. */
function enter(): void {
  location.replace(returnAddress(location.href));
}

export function LoginPage(): ReactNode {
  const [seat] = useLogin()?.seats ?? [];
  const isSignedIn = useIsInHall();
  useEffect(() => {
    if (isSignedIn) enter();
  }, [isSignedIn]);

  if (isSignedIn) return <PageTitle />;
  return (
    <div className="mx-auto grid max-w-md grid-cols-1 gap-6 py-2 sm:py-8">
      <PageTitle>Sign in</PageTitle>
      <div className="grid justify-items-center gap-3 text-center">
        <SporePrint name="Mycelium Hall" share={0.68} gills={112} className="size-28" />
        <h1 className="display text-4xl">Sign in to the Hall</h1>
      </div>
      {seat && (
        <div className="card grid gap-3 p-5 text-center text-sm text-soft">
          Your invite is to one Table, where you have a seat as {seat.handle}.
          <Link
            href={sessionHref(seat.room, seat.short_id)}
            className={buttonClass({ tone: "primary" })}
          >
            Go to your Table
          </Link>
        </div>
      )}
      <TokenForm />
      <div className="grid grid-cols-1 gap-2 text-xs text-faint">
        <p>If this is your Hall, get your token on the machine that runs it:</p>
        <Command>mycelium token owner</Command>
      </div>
    </div>
  );
}

function TokenForm(): ReactNode {
  const send = useAction({
    mutationFn: (token: string) => client.call(signIn, { token }),
    onSuccess: enter,
  });
  return (
    <form
      className="card grid grid-cols-1 gap-4 p-5"
      onSubmit={(event) => {
        event.preventDefault();
        send.mutate(String(new FormData(event.currentTarget).get("token")));
      }}
    >
      <TextField
        name="token"
        type="password"
        label="Token"
        hint="The Hall’s owner gives these out. This browser stays signed in for 30 days."
        autoComplete="current-password"
        enterKeyHint="go"
        required
      />
      <ErrorNotice error={send.error} />
      <Button
        type="submit"
        tone="primary"
        className="min-h-11"
        isBusy={send.isPending || send.isSuccess}
      >
        Sign in
      </Button>
    </form>
  );
}
