import type { MessagesContext } from "@/lib/modules/messages";
import { OWNER } from "@/lib/modules/messages/contract";
import type { PresenceContext } from "@/lib/modules/presence";
import type { SessionsContext } from "@/lib/modules/sessions";
import { checkAddresses } from "./check-addresses";
import { Directory } from "./directory";
import { freeTask } from "./questions";
import { stepsFor } from "./store/record-items";

type Uses = MessagesContext & PresenceContext & SessionsContext;

export interface InboxContext extends Uses {
  readonly directory: Directory;
}

export function openInbox(uses: Uses): InboxContext {
  const directory = new Directory(uses);

  const context = { ...uses, directory };

  uses.bus.derive((entries) => stepsFor(entries, directory.names));
  // Another server may have learnt a name.
  uses.beforePost.push(async () => void (await directory.refresh()));

  uses.addressChecks.push((channel, message, { grant }) =>
    checkAddresses(context, channel, message, grant),
  );

  // A question that is resolved with no answer must not hold its task for ever.
  uses.resolvers.push(({ room }, event, actor = OWNER, record) =>
    freeTask(context, room, event, { actor }, record),
  );

  return context;
}
