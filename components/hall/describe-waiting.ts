import { messageHref, roomHref, sessionHref, taskHref } from "@/components/ui/hrefs";
import { headlineOf, type WaitingItem } from "@/lib/modules/overview/contract";

export function describeWaiting(item: WaitingItem): { headline: string; href: string } {
  return { headline: headlineOf(item), href: hrefOf(item) };
}

function hrefOf({ room, session, task, message_id: message }: WaitingItem): string {
  if (session) return sessionHref(room, session);
  if (message) return messageHref(room, message);
  if (task) return taskHref(room, task.uid);
  return room ? roomHref(room) : "/";
}
