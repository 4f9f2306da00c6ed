import { longPoll } from "@/lib/platform/bus/follow";
import type { Context } from "@/lib/platform/context";
import type { LandingTicket } from "@/lib/platform/db/generated/client";
import type { Caller } from "@/lib/platform/operations/caller";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { type Grant, requireOwnHandle } from "@/lib/platform/operations/grant";
import { projectEntry, projectKeyOf } from "./clones";
import { type takeLandingTurn, TURN_TTL_MS } from "./operations";
import { projectChanged } from "./project";

/** Resolves to those ahead of the ticket. One that had lapsed goes to the back of the queue. */
export async function takeTurn(
  context: Context,
  input: ParsedInputOf<typeof takeLandingTurn>,
  { grant, signal }: Caller,
): Promise<string[]> {
  const { id, agent_id: agentId, timeout_s: timeoutS } = input;
  const project = projectKeyOf(input);

  await context.db.withLock("landing", () =>
    context.bus.transact(
      async (tx) => {
        const lapsed = await tx.db.landingTicket.deleteMany({
          where: { expiresAt: { lte: new Date() } },
        });
        const held = await tx.db.landingTicket.findUnique({ where: { id } });
        if (held) requireOwnHandle(grant, held.agentId);

        const ticket = { id, project, agentId, expiresAt: new Date(Date.now() + TURN_TTL_MS) };
        await tx.db.landingTicket.upsert({ where: { id }, create: ticket, update: ticket });
        if (!held || lapsed.count > 0) tx.publish(projectEntry());
      },
      { mayLose: true },
    ),
  );

  const read = async (): Promise<string[]> => {
    const queue = (await readTickets(context)).filter((ticket) => ticket.project === project);
    const place = queue.findIndex((ticket) => ticket.id === id);
    return queue.slice(0, place < 0 ? undefined : place).map((ticket) => ticket.agentId);
  };
  const filter = { types: [projectChanged.type] };
  return longPoll(context.bus, {
    filter,
    timeoutS,
    signal,
    read,
    isAnswer: (ahead) => ahead.length === 0,
  });
}

export function endTurn(context: Context, id: string, grant: Grant | undefined): Promise<void> {
  return context.bus.transact(async (tx) => {
    const ticket = await tx.db.landingTicket.findUnique({ where: { id } });
    if (!ticket) return;
    requireOwnHandle(grant, ticket.agentId);
    await tx.db.landingTicket.deleteMany({ where: { id } });
    tx.publish(projectEntry());
  });
}

/** Each project's landers, in order. */
export async function readQueues(context: Context): Promise<Map<string, string[]>> {
  const queues = new Map<string, string[]>();
  for (const { project, agentId } of await readTickets(context)) {
    queues.set(project, [...(queues.get(project) ?? []), agentId]);
  }
  return queues;
}

async function readTickets({ db }: Context): Promise<LandingTicket[]> {
  const tickets = await db.cached(["landing_tickets"], "landing tickets", () =>
    db.prisma.landingTicket.findMany({ orderBy: { seq: "asc" } }),
  );
  return tickets.filter(({ expiresAt }) => expiresAt.getTime() > Date.now());
}
