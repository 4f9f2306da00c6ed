import type { MessagesContext } from "@/lib/modules/messages";
import type { PresenceContext } from "@/lib/modules/presence";
import type { SessionsContext } from "@/lib/modules/sessions";
import { Directory } from "./directory";
import { stepsFor } from "./store/record-items";

type Uses = MessagesContext & PresenceContext & SessionsContext;

export interface InboxContext extends Uses {
  readonly directory: Directory;
}

export function openInbox(uses: Uses): InboxContext {
  const directory = new Directory(uses);

  uses.bus.derive((entries) => stepsFor(entries, directory.names));
  // Another server may have learnt a name.
  uses.beforePost.push(async () => void (await directory.refresh()));

  return { ...uses, directory };
}
