import type { FeedItem } from "../schemas/brief";
import type { Revision } from "./scene";

/** What a hosted agent tells its person about a change to their offers. */
export function describeRevision({
  offer = [],
  withdraw = [],
}: Partial<Revision>): Omit<FeedItem, "at">[] {
  return [
    ...withdraw.map((need) => ({
      kind: "withdrew" as const,
      text: `I withdrew your offer on “${need}”, since another seat will take it.`,
    })),
    ...offer.map(({ need, effort }) => ({
      kind: "offered" as const,
      text: `I offered to take “${need}”, ${effort === "low" ? "which you would like" : "which you did not rule out"}. The minutes are my guess.`,
    })),
  ];
}
