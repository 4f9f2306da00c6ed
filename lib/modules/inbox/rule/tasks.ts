import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { BY_HAND } from "@/lib/modules/memory/contract";
import { addressOf } from "@/lib/modules/messages/contract";
import { type PlanChange, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";

import { excerpt } from "@/lib/platform/text/format";
import { clip, oneLine } from "@/lib/platform/text/one-line";
import type { NextStep } from "../item";
import { ANYONE, type Delivery, type Effect } from "./delivery";

type Kind = TaskChange["kind"];
type Ready = NonNullable<PlanChange["ready"]>[number];

interface PlanEvent extends Partial<Pick<PlanChange, "tasks" | "ready" | "resumed">> {
  readonly room_name: string;
}

/** After these a task is on offer no longer, or is offered afresh. */
const ENDS_OFFER: readonly Kind[] = [
  "claimed",
  "handed_over",
  "blocked",
  "ticked",
  "dropped",
  "removed",
];

/** What another can do to a held task that ends the claim, and what only bears on the work. */
const ENDS_CLAIM: Partial<Record<Kind, string>> = {
  released: "freed",
  handed_over: "handed over",
  ticked: "ticked",
  dropped: "dropped",
  removed: "removed",
};
const BEARS_ON_WORK: Partial<Record<Kind, string>> = {
  reworded: "reworded",
  edited: "edited",
  blocked: "blocked",
  unblocked: "unblocked",
  noted: "added a note to",
};

/** `issue: option`, as an agreement writes it. With an arrow it goes on to name real work. */
const DECISION_LINE = /^[^→:]+: [^→]+ \(decision [0-9a-f]{8}\)/;

const AUTHORS = new Map([
  [BY_HAND, "An edit on disk"],
  [MEDIATOR_HANDLE, "An agreement"],
  ["anonymous", "Somebody"],
]);

export function taskEffects(event: PlanEvent): Effect[] {
  const { room_name: room, tasks = [], ready = [], resumed = [] } = event;
  return [
    ...tasks.flatMap((change) => changeEffects(room, change)),
    ...ready.flatMap((task) => offer(room, task, tasks)),
    ...resumed.map(({ uid, holder }): Delivery => ({
      to: holder,
      from: tasks[0]?.actor,
      task: uid,
      kind: "task_changed",
      needs: true,
      subject: `offer:${uid}`,
      text: `Your task ${uid} in ${room} no longer waits on any other. To build on their work: mycelium sync`,
    })),
  ];
}

/** The subject of what a holder is told of a note, or of a lifted block. */
export function noteSubject(uid: string, holder: string, note = ""): string {
  return `note:${uid}:${addressOf(holder)}:${clip(note, 400)}`;
}

function claimSubject(uid: string, holder: string): string {
  return `claim:${uid}:${addressOf(holder)}`;
}

function changeEffects(room: string, change: TaskChange): Effect[] {
  const { kind, uid = change.id, actor, to, by } = change;
  const task = `${uid} in ${room}, “${excerpt(withoutDecision(change.text), 160)}”`;
  const note = change.note ? ` Their note: “${oneLine(change.note)}”` : "";
  const author = AUTHORS.get(actor ?? "anonymous") ?? actor;
  const item = { from: actor, task: uid };
  const effects: Effect[] = [];

  if (ENDS_OFFER.includes(kind)) effects.push({ withdraw: `offer:${uid}` });
  if (kind === "claimed") effects.push({ withdraw: claimSubject(uid, by) });
  if (to) {
    effects.push({
      ...item,
      ...stepTo("show", uid),
      to,
      kind: "task_handed",
      needs: true,
      subject: claimSubject(uid, to),
      text: `${author} handed you task ${task}.${note}`,
    });
  }

  const { holder } = change;
  if (!holder || holder === to) return effects;
  const own = { ...item, to: holder, kind: "task_changed" } as const;

  if (kind === "lapsed") {
    const text = `Your claim on task ${task}, has lapsed. Claim it again if you are still on it.`;
    const subject = claimSubject(uid, holder);
    effects.push({ ...own, ...stepTo("claim", uid), needs: true, subject, text });
  } else if (ENDS_CLAIM[kind]) {
    const text = `${author} ${ENDS_CLAIM[kind]} your task ${task}. You no longer hold it, so stop work on it.${note}`;
    effects.push({ ...own, needs: true, subject: claimSubject(uid, holder), text });
  } else if (BEARS_ON_WORK[kind]) {
    const hasNote = kind === "noted" || kind === "unblocked";
    effects.push({
      ...own,
      ...(kind === "edited" && stepTo("show", uid)),
      needs: kind === "unblocked",
      subject: hasNote ? noteSubject(uid, holder, change.note) : `${kind}:${uid}`,
      text: `${author} ${BEARS_ON_WORK[kind]} your task ${task}.${note}`,
    });
  }
  return effects;
}

/** Whoever made a task ready has been told so by their own call, and its last holder otherwise. */
function offer(room: string, ready: Ready, changes: readonly TaskChange[]): Delivery[] {
  const { uid, text, title, owners } = ready;
  const cause = changes.find((change) => change.uid === uid) ?? changes[0];
  const formerHolder = cause?.uid === uid && cause.holder ? [addressOf(cause.holder)] : [];
  const item = { ...stepTo("claim", uid), from: cause?.actor, task: uid, subject: `offer:${uid}` };
  const quoted = `“${oneLine(title)}”`;

  if (owners.length > 0) {
    return owners
      .filter((owner) => !formerHolder.includes(addressOf(owner)))
      .map((to) => ({
        ...item,
        to,
        kind: "task_ready",
        needs: true,
        text: `Task ${uid} in ${room} is ready for you: ${quoted}`,
      }));
  }
  // The seats have just been told what they agreed.
  if (DECISION_LINE.test(text)) return [];

  const open = `Task ${uid} in ${room} is open to anyone: ${quoted}`;
  // Several hear of it, and `next` refuses none of them.
  const step = { command: "plan task next", tool: "the plan tool with action next" };
  const toAnyone = { to: ANYONE, except: formerHolder } as const;
  return [{ ...item, ...step, ...toAnyone, kind: "task_open", needs: false, text: open }];
}

function stepTo(verb: "claim" | "show", uid: string): NextStep {
  return {
    command: `plan task ${verb} ${uid}`,
    tool: `the plan tool with action ${verb}, id ${uid}`,
  };
}
