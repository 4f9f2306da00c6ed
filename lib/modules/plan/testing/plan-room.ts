import { putFile, readText } from "@/lib/modules/memory/testing/room-files";
import type { useHall } from "@/lib/testing/use-hall";
import { claimNextTask, getPlan, listPlanChanges } from "../contract";

/** A new room, with short ways to call the plan's operations in it and to edit its file by hand. */
export async function openPlanRoom(app: ReturnType<typeof useHall>, tasks?: string | Buffer) {
  const room = await app.newRoom();
  const save = (text: string | Buffer) => putFile(room, "plan/tasks.md", text);
  if (tasks !== undefined) save(tasks);

  const call = (operation, input = {}) => app.call(operation, { room: room.name, ...input });
  const list = async () => (await call(getPlan)).tasks;
  return {
    room,
    call,
    list,
    save,
    read: () => readText(room, "plan/tasks.md"),
    next: (handle: string) => call(claimNextTask, { handle }),
    warnings: async () => (await call(getPlan)).warnings,
    lastChange: async () => (await call(listPlanChanges)).changes[0],
    holders: async () =>
      (await list())
        .filter((task) => task.claimed_by)
        .map((task) => `${task.id} ${task.claimed_by}`),
    expireIn: (ms: number) =>
      app.hall.db.prisma.claim.updateMany({
        where: { roomId: room.id },
        data: { expiresAt: new Date(Date.now() + ms) },
      }),
  };
}
