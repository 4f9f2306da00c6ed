import { useQuery } from "@tanstack/react-query";
import { QRCodeSVG } from "qrcode.react";
import type { ReactNode } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { JoinCommand } from "@/components/session/join-command";
import { Command } from "@/components/ui/command";
import { Loaded } from "@/components/ui/loaded";
import { createInvite, type SessionSummary } from "@/lib/modules/sessions/contract";
import { TakeSeat } from "./take-seat";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/;

interface Props {
  readonly session: SessionSummary;
  readonly isSeated: boolean;
}

export function InviteCard({ session, isSeated }: Props): ReactNode {
  const { display_name: room, parent_room_name } = session;
  // A session has one code for good, so asking for it is as safe as reading it.
  const query = useQuery({ ...operationQuery(createInvite, { room }), staleTime: "static" });
  return (
    <section aria-label="Invite" className="card grid grid-cols-1 gap-3 p-4 text-sm">
      <h2 className="font-serif text-2xl leading-none font-semibold">Invite people</h2>
      <Loaded query={query} what="the invite">
        {({ code, url: given }) => {
          const url = isLocal(given) ? `${location.origin}/join/${code}` : given;
          return (
            <>
              <div className="flex items-center gap-4">
                <QRCodeSVG
                  value={url}
                  title="QR code of the invite link"
                  size={140}
                  marginSize={3}
                  className="shrink-0 rounded-xl border border-line"
                />
                <p className="text-soft">
                  Whoever opens this link gets a seat, and an agent to speak for them.
                </p>
              </div>
              {!isSeated && <TakeSeat room={parent_room_name} code={code} />}
              <Command kind="link">{url}</Command>
              {isLocal(url) && (
                <p className="text-xs text-faint">
                  This address works on this machine only. For phones, start the Hall with{" "}
                  <code className="font-mono">MYCELIUM_HOST=0.0.0.0</code>.
                </p>
              )}
            </>
          );
        }}
      </Loaded>
      {!isSeated && <JoinCommand room={parent_room_name} />}
    </section>
  );
}

function isLocal(url: string): boolean {
  return LOOPBACK.test(URL.parse(url)?.hostname ?? "");
}
