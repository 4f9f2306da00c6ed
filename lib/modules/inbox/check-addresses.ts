import { closest, distance } from "fastest-levenshtein";
import {
  addressOf,
  EVERYONE,
  findAddressee,
  findMentions,
  type Message,
  OWNER,
} from "@/lib/modules/messages/contract";
import type { Channel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Grant } from "@/lib/platform/operations/grant";
import { findNearMiss } from "@/lib/platform/text/names";
import type { Directory } from "./directory";

const MOST_WARNINGS = 3;

/**
 * Warns of each name that nobody has used. One in mid-sentence that resembles no name, such as
 * `@Transactional`, was not meant as one.
 */
export async function checkAddresses(
  context: Context & { readonly directory: Directory },
  channel: Channel,
  { sender_handle: sender, recipient_handle: recipient, content }: Message,
  grant: Grant | undefined,
): Promise<string[]> {
  const { known, person } = context.directory.names;
  const named = [...(recipient ? [recipient] : []), ...findMentions(content, known)];
  // A session's guests and its mediator have no inbox.
  if (named.length === 0 || channel.sessionId) return [];

  // An agent under a client that the Hall does not recognise passes for the person at the terminal.
  if ([sender, ...named].every((name) => person.includes(addressOf(name)))) {
    return [
      `${sender} is the person, so nobody is told. If you are an agent, call under a name of your own.`,
    ];
  }

  const candidates = [OWNER, ...(await findOthers(context, channel, grant))];
  const isKnown = new Set([...EVERYONE, "human", ...candidates].map(addressOf));
  const meant = [recipient, findAddressee(content, known)];

  return [...new Map(named.map((name) => [addressOf(name), name]))]
    .filter(([address]) => !isKnown.has(address))
    .flatMap(([address, name]) => {
      const isMeant = meant.some((each) => each && addressOf(each) === address);
      const nearest = findNearMiss(name, candidates) ?? (isMeant && findNearest(name, candidates));
      if (!isMeant && !nearest) return [];

      const guess = nearest ? ` Did you mean ${nearest}?` : "";
      return `Nobody called ${name} has been here, so this waits for that name.${guess}`;
    })
    .slice(0, MOST_WARNINGS);
}

/** A token that is kept to some rooms must not learn who works in the others. */
async function findOthers(
  { db, directory }: Context & { readonly directory: Directory },
  { room }: Channel,
  grant: Grant | undefined,
): Promise<string[]> {
  const { person } = directory.names;
  if (!grant?.rooms) return [...directory.agents, ...person];

  const members = await db.prisma.inboxMember.findMany({ where: { roomId: room.id } });
  return [...members.map(({ name }) => name), ...person];
}

/** One that starts the same, as `claude-3fa9` does for `claude`, or else one that is half alike. */
function findNearest(name: string, candidates: readonly string[]): string | undefined {
  const address = addressOf(name);
  const longer = candidates.findLast((each) => addressOf(each).startsWith(address));
  const nearest = closest(address, candidates);

  return (
    longer ?? (distance(address, nearest) <= Math.ceil(address.length / 2) ? nearest : undefined)
  );
}
