import { type Caller } from "@/lib/platform/operations/caller";
import { duration } from "@/lib/platform/text/format";
import type { PresenceContext } from "./service";

/**
 * Tells an agent, once, of another that has called under its name from another worktree. To the
 * rest of the Hall the two are one agent, so each can take the other's task without a refusal.
 */
export async function tellNamesakes(context: PresenceContext, caller: Caller): Promise<string[]> {
  const { handle, instance, workplace, host = "" } = caller;
  if (!handle || !instance || !workplace) return [];

  const { db, presence } = context;
  const now = new Date();
  const ageOf = ({ seenAt }: { seenAt: Date }): number => now.getTime() - seenAt.getTime();
  const worktree = workplace.callerRoot ?? workplace.root;
  const uses = await db.cached(["name_uses"], `uses of ${handle}`, () =>
    db.prisma.nameUse.findMany({ where: { handle }, orderBy: { instance: "asc" } }),
  );

  const own = uses.find((use) => use.instance === instance);
  const told = own?.toldOf ?? [];
  const untold = uses
    .filter((use) => use !== own && ageOf(use) < presence.ttlMs && !told.includes(use.instance))
    .filter((use) => use.worktree !== worktree || use.host !== host);

  const isCurrent = own?.worktree === worktree && ageOf(own) < presence.ttlMs / 4;
  if (untold.length > 0 || !isCurrent) {
    const use = {
      host,
      worktree,
      seenAt: now,
      toldOf: [...told, ...untold.map((one) => one.instance)],
    };
    await db.prisma.nameUse.upsert({
      where: { handle_instance: { handle, instance } },
      create: { handle, instance, ...use },
      update: use,
    });
  }

  return untold
    .slice(0, 1)
    .map(
      (other) =>
        `Your name, ${handle}, was also used in ${other.worktree} ${duration(ageOf(other))} ago. ` +
        "Unless that was you, two agents share its claims, seats and inbox: " +
        "ask your user to give one of you another MYCELIUM_AGENT_HANDLE.",
    );
}

/** An agent that has exited leaves the roster at once. Its claims stay, for when it is resumed. */
export async function recordExit(
  context: PresenceContext,
  handle: string,
  instance: string | undefined,
): Promise<void> {
  await context.db.prisma.nameUse.deleteMany({ where: { handle, instance } });
  await context.presence.remove(handle);
}
