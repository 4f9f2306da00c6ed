import * as z from "zod";
import { describeItem, listAsks, takeInbox } from "@/lib/modules/inbox/contract";
import { whoAndWhere } from "./fields";
import { LONGEST_WAIT_S, nextCall, presentAsk } from "./take-turn";
import { defineTool } from "./tool";

export const openAsks = defineTool({
  name: "open_asks",
  description: "Your inbox: what waits for you, each with the call to make.",
  input: z.object({
    handle: whoAndWhere.handle,
    wait: z.boolean().optional().describe("When idle: up to 25 s"),
  }),
  effect: "reads",

  async run(context, { wait }) {
    const handle = context.handle();
    const timeout_s = wait ? LONGEST_WAIT_S : 0;
    const inbox = await context.call(takeInbox, { handle, room: context.client.room, timeout_s });

    // What a session wants is given as an ask, with its whole call.
    const items = inbox.items.filter(({ kind }) => kind !== "join" && kind !== "turn");
    const { asks } = await context.call(listAsks, { handle });
    const goesOn = inbox.more > 0 || (wait && items.length + asks.length === 0);

    return {
      asks: asks.map((ask) => presentAsk(ask, handle)),
      ...(items.length > 0 && { inbox: items.map(describeItem) }),
      ...(goesOn && nextCall("open_asks", { handle, wait })),
    };
  },
});
