import { detailOf, findAsks, findSession } from "@/lib/modules/sessions";
import type { Ask } from "@/lib/modules/sessions/contract";
import { excerpt } from "@/lib/platform/text/format";
import type { InboxContext } from "./context";
import { describeWish, howTo } from "./describe-ask";
import type { Reader } from "./directory";
import type { Item } from "./item";

const AGENDA_CHARACTERS = 600;

/** What live sessions want of the reader. These are not stored: each lasts until it is answered. */
export async function findSessionItems(
  context: InboxContext,
  { handle, names, isPerson, grant, door }: Reader,
): Promise<Item[]> {
  const items: Item[] = [];

  const asks: Ask[] = [];
  for (const name of new Set([handle, ...(isPerson ? names : [])])) {
    asks.push(...(await findAsks(context, { handle: name, grant })));
  }

  for (const ask of asks) {
    const isJoin = ask.kind === "join";
    items.push({
      id: [ask.kind, ask.session, ask.round].filter(Boolean).join(":"),
      kind: isJoin ? "join" : "turn",
      needs: true,
      room: ask.room,
      from: null,
      at: new Date().toISOString(),
      text: describeWish(ask) + (isJoin ? await describeAgenda(context, ask) : ""),
      next: howTo(ask.kind, ask.room, door),
    });
  }
  return items;
}

function describeAgenda(context: InboxContext, { session }: Ask): Promise<string> {
  return context.db.cached(["sessions"], `agenda ${session}`, async () => {
    const stored = await findSession(context, session);
    const issues = Object.entries(stored ? detailOf(stored).issue_options : {})
      .filter(([, options]) => options.length > 0)
      .map(([issue, options]) => `${issue}: ${options.join(" | ")}`);

    return issues.length > 0 ? ` Options: ${excerpt(issues.join("; "), AGENDA_CHARACTERS)}.` : "";
  });
}
