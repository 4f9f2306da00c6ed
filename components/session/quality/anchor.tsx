import { useMutation, useQuery } from "@tanstack/react-query";
import { Anchor as AnchorIcon, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { operationQuery } from "@/components/data/operation-query";
import { useIsOwner } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Ago } from "@/components/ui/time";
import {
  anchorDecision,
  type AnchorView,
  getAnchor,
  getStellar,
  type Verification,
  verifyAnchor,
} from "@/lib/modules/node/contract";

interface Episode {
  readonly room: string;
  readonly session: string;
}

interface Props {
  readonly episode: Episode;
  readonly network: string;
  readonly anchor: AnchorView | null;
}

const MENDED_BY_ANCHORING: readonly Verification["reason"][] = ["file_changed", "not_on_ledger"];

/** A finished session's anchor on Stellar. Nothing, while Stellar is off. */
export function Anchor(episode: Episode): ReactNode {
  const network = useQuery(operationQuery(getStellar, {})).data?.network;
  const { data } = useQuery({ ...operationQuery(getAnchor, episode), enabled: Boolean(network) });
  if (!network || !data) return null;
  const { anchor } = data;
  return (
    <Standing key={anchor?.anchored_at && anchor.transaction} {...{ episode, network, anchor }} />
  );
}

function Standing({ episode, network, anchor }: Props): ReactNode {
  const isOwner = useIsOwner();
  // Not a query: the answer holds only for the moment at which it was asked.
  const check = useMutation({ mutationFn: () => client.call(verifyAnchor, episode) });
  const isAnchored = anchor?.state === "anchored";
  const again = check.data !== undefined && MENDED_BY_ANCHORING.includes(check.data.reason);

  return (
    <div role="group" aria-label="Stellar anchor" className="grid grid-cols-1 gap-2 text-sm">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <p className="flex grow gap-2 text-soft">
          <AnchorIcon className="mt-0.5" />
          <span>{describeAnchor(anchor, network)}</span>
        </p>
        {isAnchored && (
          <Button size="small" isBusy={check.isPending} onClick={() => check.mutate()}>
            Verify
          </Button>
        )}
        {isOwner && (!isAnchored || again) && (
          <DialogButton
            size="small"
            dialog={(close) => (
              <AnchorDialog {...{ episode, network, anchor }} again={again} onClose={close} />
            )}
          >
            {again ? "Anchor again" : anchor ? "Finish anchoring" : "Anchor"}
          </DialogButton>
        )}
      </div>
      <ErrorNotice error={check.error} />
      {check.data?.verified === false && <Notice role="alert">{check.data.detail}</Notice>}
      {check.data?.verified && (
        <p role="status" className="flex animate-arrive gap-2 font-medium text-accent">
          <ShieldCheck className="mt-0.5" /> {check.data.detail}
        </p>
      )}
    </div>
  );
}

function describeAnchor(anchor: AnchorView | null, network: string): ReactNode {
  if (!anchor) return `Not anchored on ${network}`;
  if (!anchor.anchored_at) return `Sent to ${network}, and not yet confirmed`;
  return (
    <>
      {anchor.replaces ? "Anchored again" : "Anchored"} on {network}{" "}
      <Ago time={anchor.anchored_at} /> ·{" "}
      <span title={anchor.transaction} className="font-mono text-xs">
        {anchor.transaction.slice(0, 8)}
      </span>
    </>
  );
}

function AnchorDialog(props: Props & { again: boolean; onClose: () => void }): ReactNode {
  const { episode, network, anchor, again, onClose } = props;
  const place = useOperation(anchorDecision);
  return (
    <FormDialog
      title={`Anchor on ${network}?`}
      submitLabel="Send the transaction"
      isGrave
      status={place}
      onSubmit={() => place.mutate({ ...episode, again }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p className="text-soft">
        The episode’s SHA-256, and none of its text, goes on a public ledger for good. The fee is at
        most 0.001 XLM.
        {again && " The new anchor vouches for the file only from today."}
        {anchor?.state === "pending" && " The same transaction is sent, so it cannot count twice."}
      </p>
    </FormDialog>
  );
}
