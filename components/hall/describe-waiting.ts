import { planHref, roomHref, sessionHref } from "@/components/ui/hrefs";
import type { WaitingItem } from "@/lib/modules/overview/contract";
import { listOf } from "@/lib/platform/text/list-of";

const HEADLINES: Record<WaitingItem["kind"], (who: string) => string> = {
  turn: (who) => `A session awaits ${who}`,
  stalled: (who) => `No answer from ${who}`,
  concern: (who) => `Concern from ${who}`,
  action: (who) => `Action from ${who}`,
  message: (who) => `Message from ${who}`,
  contested: () => "A decision worth a second look",
  failed: () => "A session ended without agreement",
  task: () => "A task of yours is open",
};

export function describeWaiting(item: WaitingItem): { headline: string; href: string } {
  return {
    headline: HEADLINES[item.kind](listOf(item.handles)),
    href: hrefOf(item),
  };
}

function hrefOf({ room, session, slug }: WaitingItem): string {
  if (session) return sessionHref(room, session);
  return slug ? planHref(room, slug) : roomHref(room);
}
