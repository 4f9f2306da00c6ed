import type { Context } from "@/lib/platform/context";
import { HallError } from "@/lib/platform/errors/hall-error";
import { foldFileName } from "@/lib/platform/files/file-identity";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";

import { projectKeyOf, readClones } from "./clones";
import type { nameProjectRoom } from "./operations";

/** The room that another clone of the project uses, else the first name that is no other project's. */
export function nameRoom(
  context: Context,
  input: ParsedInputOf<typeof nameProjectRoom>,
  grant: Grant | undefined,
): Promise<string> {
  const project = projectKeyOf(input);
  return context.db.withLock("project rooms", async () => {
    const { projectRoom } = context.db.prisma;
    const reported = (await readClones(context)).flatMap(({ id, projectId, room }) =>
      room === null ? [] : { project: projectId ?? id, room },
    );
    const bindings = [...(await projectRoom.findMany()), ...reported].filter(({ room }) =>
      reachesRoom(grant, room),
    );
    const own = bindings.find((binding) => binding.project === project);
    if (own) return own.room;

    const taken = new Set(bindings.map(({ room }) => foldFileName(room)));
    const room = input.names.find((name) => !taken.has(foldFileName(name)));
    if (!room)
      throw new HallError("conflict", "Other projects have all of those names. Give another.");
    if (reachesRoom(grant, room))
      await projectRoom.createMany({ data: { project, room }, skipDuplicates: true });
    return room;
  });
}
