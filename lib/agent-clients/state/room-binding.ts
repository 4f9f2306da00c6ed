import { findCheckout, worktreeOf } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import type { Workplace } from "@/lib/platform/operations/caller";
import { readStateFiles, StateFile } from "./state-file";

export interface RoomBinding {
  readonly room: string;
  /** `connect --remove` undoes only a binding that `connect` made. */
  readonly madeBy: "use" | "connect";
}

/** A project's room, which its worktrees share; without a project, the room for anywhere else. */
export function roomBinding(env: Environment, project?: string): StateFile<RoomBinding> {
  return new StateFile(env, "rooms", [project ?? ""]);
}

/** Where a repository is kept apart from its checkout, the binding may have been made under either. */
export function findBoundRoom(env: Environment, workplace: Workplace): string | undefined {
  const worktree = worktreeOf(workplace);
  const folders = [workplace.root, worktree, findCheckout(worktree)?.commonDir ?? worktree];
  return folders.map((folder) => roomBinding(env, folder).read().room).find(Boolean);
}

/** The room to use when a call names none. */
export function findDefaultRoom(env: Environment, workplace?: Workplace): string | undefined {
  return (
    env.MYCELIUM_ROOM ||
    (workplace && findBoundRoom(env, workplace)) ||
    roomBinding(env).read().room
  );
}

/** The rooms that this machine's projects are bound to. */
export function listBoundRooms(env: Environment): string[] {
  const forAnywhere = roomBinding(env).read().room;
  const rooms = readStateFiles<RoomBinding>(env, "rooms").flatMap(({ room }) => room ?? []);
  return rooms.filter((room, index) => room !== forAnywhere || index !== rooms.indexOf(room));
}
