import { roomHref, sessionHref } from "@/components/ui/hrefs";
import type { WaitingItem } from "@/lib/overview/overview";
import { listOf } from "@/lib/text/list-of";

const HEADLINES: Record<WaitingItem["kind"], (who: string) => string> = {
  turn: (who) => `A session awaits ${who}`,
  stalled: (who) => `No answer from ${who}`,
  concern: (who) => `Concern from ${who}`,
  action: (who) => `Action from ${who}`,
  message: (who) => `Message from ${who}`,
  contested: () => "A decision worth a second look",
  failed: () => "A session ended without agreement",
};

export function describeWaiting(item: WaitingItem): { headline: string; href: string } {
  return {
    headline: HEADLINES[item.kind](listOf(item.handles)),
    href: item.session ? sessionHref(item.room, item.session) : roomHref(item.room),
  };
}
