"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { useIsOwner, useLogin } from "@/components/hooks/use-login";
import { DeadEnd } from "@/components/shell/dead-end";
import { PageTitle } from "@/components/shell/page-title";
import { Command } from "@/components/ui/command";
import { DialogButton } from "@/components/ui/dialog-button";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { listTokens } from "@/lib/modules/access/contract";
import { type Issued, NewTokenDialog } from "./new-token-dialog";
import { TokenRow } from "./token-row";

export function TokensPage(): ReactNode {
  if (useIsOwner()) return <Tokens />;
  return <DeadEnd title="For the owner">Only the Hall’s owner gives out tokens.</DeadEnd>;
}

function Tokens(): ReactNode {
  const query = useQuery(operationQuery(listTokens, {}));
  const needsToken = useLogin()?.needs_token;
  const [issued, setIssued] = useState<Issued>();

  const newToken = (
    <DialogButton
      size="small"
      dialog={(close) => <NewTokenDialog onIssued={setIssued} onClose={close} />}
    >
      <Plus /> New token
    </DialogButton>
  );

  return (
    <div className="mx-auto grid max-w-3xl grid-cols-1 gap-6 pt-4">
      <PageTitle>Tokens</PageTitle>
      <div>
        <h1 className="display text-5xl">Who may come in</h1>
        <p className="mt-3 text-soft">
          A token lets one agent or person act under one name, in the rooms that you choose.
        </p>
      </div>
      {!needsToken && (
        <Notice>
          This Hall asks for no token. These count once it starts with{" "}
          <code className="font-mono">MYCELIUM_AUTH=token</code>, or on a network address.
        </Notice>
      )}
      {issued && query.data?.some(({ id }) => id === issued.id) && (
        <section aria-label="New token" className="card grid grid-cols-1 gap-2 p-5 text-sm">
          <h2 className="font-semibold">Copy the token of {issued.handle} now</h2>
          <Command kind="token">{issued.token}</Command>
          <p className="text-xs text-faint">
            It is shown this once. An agent takes it as{" "}
            <code className="font-mono">MYCELIUM_TOKEN</code>, and a person signs in with it.
          </p>
        </section>
      )}
      <Section title="Tokens" count={query.data?.length} aside={newToken}>
        <Loaded query={query} what="the tokens">
          {(tokens) =>
            tokens.length === 0 ? (
              <Empty>Nobody but you has a token.</Empty>
            ) : (
              <ul className="card divide-y divide-line px-5">
                {tokens.map((token) => (
                  <TokenRow key={token.id} token={token} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}
