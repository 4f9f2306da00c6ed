import { realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { withProjectId } from "@/lib/agent-clients/state/project-id";
import { findBoundRoom, listBoundRooms, roomBinding } from "@/lib/agent-clients/state/room-binding";
import { digest } from "@/lib/agent-clients/state/state-file";
import { findCheckout, worktreeOf } from "@/lib/git/find-workplace";
import { findRemote } from "@/lib/git/origin";
import { nameProjectRoom, placeName } from "@/lib/modules/presence/contract";
import { foldFileName } from "@/lib/platform/files/file-identity";
import type { Cli } from "../cli";
import { orFailure } from "./site";

/** Two of them and a dash fit a room's name in any script. */
const MAX_PART_LENGTH = 40;

/**
 * The room that the project is bound to, else that of another clone of it, else a name that is no
 * other project's: `api`, then `acme-api`, then `api` with a hash.
 */
export async function chooseProjectRoom({ env, workplace, unnamedClient }: Cli): Promise<string> {
  const bound = workplace ? findBoundRoom(env, workplace) : roomBinding(env).read().room;
  if (bound) return bound;

  const { root, projectId } = workplace
    ? withProjectId(env, workplace)
    : { root: realpathSync("."), projectId: undefined };
  const commonDir = workplace && findCheckout(worktreeOf(workplace))?.commonDir;
  const folder = placeName(root);
  const owner =
    (commonDir && findRemote(commonDir)?.split("/").at(-2)) ||
    placeName(root.slice(0, root.lastIndexOf(folder)) || path.sep);
  const name = toRoomName(folder.replace(/\.git$/, ""));
  const unique = `${name}-${(projectId ?? digest([os.hostname(), root])).slice(-6)}`;

  const taken = new Set(listBoundRooms(env).map(foldFileName));
  const free = [name, `${toRoomName(owner)}-${name}`].filter(
    (one) => !taken.has(foldFileName(one)),
  );
  const input = { root, host: os.hostname(), project_id: projectId, names: [...free, unique] };
  const answer = await orFailure((signal) =>
    unnamedClient.call(nameProjectRoom, input, { signal }),
  );
  return answer instanceof Error ? (free[0] ?? unique) : answer.room;
}

function toRoomName(text: string): string {
  const name = text.replace(/^\.+/, "").replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-");
  return name.slice(0, MAX_PART_LENGTH).toWellFormed().replace("\uFFFD", "") || "project";
}
