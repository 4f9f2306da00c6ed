import type { Session } from "@/lib/negotiation/machine/session";
import { listOf } from "@/lib/text/list-of";
import type { ChangeView } from "../schemas/table";

export function changeView({ table }: Session): ChangeView | undefined {
  if (!table?.change) return undefined;
  const { session, by, needs, reason = null, before } = table.change;
  const named = listOf(needs.map((need) => `“${need}”`));
  const wasOwned = needs.some((need) => Object.hasOwn(before, need));
  const deed = wasOwned ? `gave up ${named}` : `reopened ${named}, which nobody had taken`;
  const summary = `${by} ${deed}${reason ? ` (“${reason}”)` : ""}.`;
  return { session, by, needs: [...needs], reason, summary };
}
