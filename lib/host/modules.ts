import { type AccessContext, openAccess } from "@/lib/modules/access";
import { type BackupContext, SnapshotService, type WhileClosed } from "@/lib/modules/backup";
import { openEmbeddings } from "@/lib/modules/embeddings";
import { type GraphContext, openGraph } from "@/lib/modules/graph";
import { type InboxContext, openInbox } from "@/lib/modules/inbox";
import { type LlmContext, openLlm } from "@/lib/modules/llm";
import { type MemoryContext, openMemory } from "@/lib/modules/memory";
import { type MessagesContext, openMessages, searchMessages } from "@/lib/modules/messages";
import type { NodeContext } from "@/lib/modules/node";
import type { OverviewContext } from "@/lib/modules/overview";
import { LapseWatch, openPlan, type PlanContext, searchTasks } from "@/lib/modules/plan";
import { forgetProjectsIn, openPresence, type PresenceContext } from "@/lib/modules/presence";
import { openRooms, type RoomsContext } from "@/lib/modules/rooms";
import { openSearch, type SearchContext } from "@/lib/modules/search";
import { openSessions, type SessionsContext } from "@/lib/modules/sessions";
import type { Context } from "@/lib/platform/context";
import type { Service } from "@/lib/platform/jobs/background-job";

/** Each module's context, in the order that modules may import each other. */
export interface Contexts {
  readonly rooms: RoomsContext;
  readonly access: AccessContext;
  readonly llm: LlmContext;
  readonly memory: MemoryContext;
  readonly search: SearchContext;
  readonly messages: MessagesContext;
  readonly graph: GraphContext;
  readonly plan: PlanContext;
  readonly presence: PresenceContext;
  readonly sessions: SessionsContext;
  readonly inbox: InboxContext;
  readonly waking: InboxContext;
  readonly overview: OverviewContext;
  readonly backup: BackupContext;
  readonly node: NodeContext;
}

/** Hands each module those that it uses. Services start in the order given, and stop in reverse. */
export function openModules(
  base: Context,
  whileClosed: WhileClosed | undefined,
): { contexts: Contexts; services: Service[] } {
  const rooms = openRooms(base);
  const access = openAccess(base);
  const llm = openLlm(base);
  const embeddings = openEmbeddings(base);
  const memory = openMemory(rooms);
  const search = openSearch({ ...embeddings, ...memory });
  const messages = openMessages(base);
  const graph = openGraph({ ...llm, ...search });
  const plan = openPlan(memory);
  const presence = openPresence(plan);
  rooms.beforeRoomDeletion.push((room) => forgetProjectsIn(presence, room.name));
  const sessions = openSessions({ ...rooms, ...access, ...messages, ...graph, ...plan });
  const inbox = openInbox({ ...messages, ...presence, ...sessions });
  const overview = inbox;
  const backup = { ...base, whileClosed };
  const node = sessions;

  search.search.sources.set("messages", (room, wanted) => searchMessages(messages, room, wanted));
  search.search.sources.set("tasks", (room, wanted) => searchTasks(plan, room, wanted));

  return {
    contexts: {
      rooms,
      access,
      llm,
      memory,
      search,
      messages,
      graph,
      plan,
      presence,
      sessions,
      inbox,
      waking: inbox,
      overview,
      backup,
      node,
    },
    services: [
      base.downtime,
      access.access,
      inbox.directory,
      search.search,
      embeddings.embeddings,
      memory.memory,
      graph.graph,
      sessions.sessions,
      presence.presence,
      plan.claimRenewer,
      plan.milestones,
      new SnapshotService(base),
      new LapseWatch(plan),
    ],
  };
}
