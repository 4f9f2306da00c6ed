import { plain, toJsonLine } from "@/lib/negotiation/records/markdown";
import type { ChainedLine, Receipt } from "../schemas/signed";
import { EVERYONE } from "../state";

/** How the three kinds of row start in an episode, where nobody's own words can start a row. */
export const ROW_STARTS = {
  readable: "> Line ",
  signed: '{"event_id":',
  receipt: "The host's receipt: `",
} as const;

export function readableRow({ seq, sender, payload }: ChainedLine): string {
  const { to, intent, text } = payload;
  const addressee = plain(to ?? EVERYONE);
  return `${ROW_STARTS.readable}${seq}, **${plain(sender)}** to ${addressee} (${intent}): ${plain(text)}`;
}

export function signedRow({ event_id, ...rest }: ChainedLine): string {
  return toJsonLine({ event_id, ...rest });
}

export function receiptRow(receipt: Receipt): string {
  return `${ROW_STARTS.receipt}${toJsonLine(receipt)}\``;
}
