import type { Environment } from "@/lib/platform/config/paths";
import { StateFile } from "./state-file";

export interface RoomBinding {
  readonly room: string;
  /** `connect --remove` undoes only a binding that `connect` made. */
  readonly madeBy: "use" | "connect";
}

/** A project's room, which its worktrees share; without a project, the room for anywhere else. */
export function roomBinding(env: Environment, project?: string): StateFile<RoomBinding> {
  return new StateFile(env, "rooms", [project ?? ""]);
}

/** The room to use when a call names none. */
export function findDefaultRoom(env: Environment, project?: string): string | undefined {
  return (
    env.MYCELIUM_ROOM || (roomBinding(env, project).read().room ?? roomBinding(env).read().room)
  );
}
