import {
  awaitNegotiation,
  joinSession,
  type OfferView,
  type ReplyInput,
  replyToTick,
  spawnSession,
  type Tick,
} from "@/lib/modules/sessions/contract";
import { HANDLES, type Role, type Stage } from "./cast";

type Stance = Omit<ReplyInput, "action">;

export interface Part {
  readonly role: Role;
  readonly intent: string;
  readonly position: OfferView;
  /** It refuses any offer without these options, and counters with them when it may. */
  readonly insists?: { readonly on: OfferView; readonly stance: Stance };
  /** Why it accepts an offer. The first entry whose options are all in the offer is used. */
  readonly accepts: readonly { readonly when?: OfferView; readonly stance: Stance }[];
}

export interface Decision {
  readonly topic: string;
  readonly issues: Record<string, string[]>;
  /** In the order of joining. The first may counter the opening offer. */
  readonly parts: readonly Part[];
}

const LOST_EDITS = "failed/last-write-wins: 31 of 412 offline edits were lost";
const PHOTO_TRAFFIC = "context/photo-sizes: 180 MB of photos a day";

/** They start apart, and evidence brings them together. */
export const SYNC_DESIGN: Decision = {
  topic: "How offline edits sync",
  issues: {
    conflicts: ["last write wins", "merge by field", "ask the user"],
    photos: ["with each note", "later, on Wi-Fi"],
  },
  parts: [
    {
      role: "backend",
      intent: "Whatever we pick must not drop an edit. I have the pilot's numbers.",
      position: { conflicts: "merge by field", photos: "with each note" },
      insists: {
        on: { conflicts: "merge by field" },
        stance: {
          confidence: 0.8,
          reasoning: "Crews edit different fields of one note. Merging by field keeps both edits.",
          supporting_evidence: [LOST_EDITS],
        },
      },
      accepts: [
        {
          when: { photos: "later, on Wi-Fi" },
          stance: {
            confidence: 0.9,
            reasoning: "A second queue is a day's work, and notes stop waiting behind photos.",
            addresses: [PHOTO_TRAFFIC],
            revision_cause: "new_evidence",
          },
        },
        { stance: { confidence: 0.8, reasoning: "No edit is lost, and there is one queue." } },
      ],
    },
    {
      role: "frontend",
      intent: "No conflict dialogs: people use this in gloves. And text must arrive fast.",
      position: { conflicts: "last write wins", photos: "later, on Wi-Fi" },
      insists: {
        on: { photos: "later, on Wi-Fi" },
        stance: {
          confidence: 0.7,
          reasoning: "On one bar of signal, a single photo blocks the whole day's notes.",
          supporting_evidence: [PHOTO_TRAFFIC],
        },
      },
      accepts: [
        {
          when: { conflicts: "merge by field" },
          stance: {
            confidence: 0.85,
            reasoning: "Merging needs no dialog either, and I had not seen how much we lose.",
            addresses: [LOST_EDITS],
            revision_cause: "grounded_argument",
          },
        },
        { stance: { confidence: 0.65, reasoning: "Text arrives first, which is what I need." } },
      ],
    },
    {
      role: "planner",
      intent: "The simplest design that we can ship this month.",
      position: { conflicts: "last write wins", photos: "with each note" },
      accepts: [
        {
          when: { conflicts: "merge by field" },
          stance: {
            confidence: 0.85,
            reasoning: "One lost edit in thirteen breaks our only promise. It is worth the week.",
            addresses: [LOST_EDITS],
            revision_cause: "grounded_argument",
          },
        },
        { stance: { confidence: 0.6, reasoning: "It is the least to build." } },
      ],
    },
  ],
};

const RUSH = { release: "this Friday", testing: "smoke tests only" };
const CAREFUL = { release: "in two weeks", testing: "overnight soak test" };

/** Everyone accepts here too, but only one of them believes in it. */
export const RELEASE_DATE: Decision = {
  topic: "When 2.0 ships",
  issues: {
    release: [RUSH.release, CAREFUL.release],
    testing: [RUSH.testing, CAREFUL.testing],
  },
  parts: [
    {
      role: "planner",
      intent: "The launch post is already scheduled for Friday.",
      position: RUSH,
      insists: { on: RUSH, stance: { confidence: 0.9, reasoning: "The date is not moving." } },
      accepts: [{ stance: { confidence: 0.95, reasoning: "Good. We can patch on Monday." } }],
    },
    yielding("reviewer", "Sync has never run for longer than an hour.", {
      hope: "This follows our own release procedure.",
      sigh: "I still want the soak test, but I will not be the one to block the launch.",
    }),
    yielding("backend", "The merge code is new, and it touches every note.", {
      hope: "That leaves time to upgrade a real notebook first.",
      sigh: "If it has to be Friday, fine.",
    }),
  ],
};

function yielding(role: Role, intent: string, words: { hope: string; sigh: string }): Part {
  return {
    role,
    intent,
    position: CAREFUL,
    accepts: [
      {
        when: RUSH,
        stance: { confidence: 0.35, reasoning: words.sigh, deferred_to: HANDLES.planner },
      },
      { stance: { confidence: 0.8, reasoning: words.hope } },
    ],
  };
}

/** Only the seats are scripted. The mediator chooses the offers, and the Hall scores the result. */
export async function playDecision(
  stage: Stage,
  { topic, issues, parts }: Decision,
): Promise<void> {
  const expect = parts.map(({ role }) => HANDLES[role]);
  const { session_room: room } = await stage
    .actor("planner")
    .call(spawnSession, { room: stage.room, topic, issues, expect });

  for (const { role, intent, position } of parts) {
    const actor = stage.actor(role);
    await actor.call(joinSession, { room, agent_handle: actor.handle, intent, position });
    await stage.pause();
  }

  for (;;) {
    for (const part of parts) {
      const actor = stage.actor(part.role);
      const turn = await actor.call(awaitNegotiation, { room, handle: actor.handle });
      if (turn.type === "consensus") return;
      if (turn.type !== "tick") continue;

      const reply = { ...answer(part, turn), round: turn.round };
      await actor.call(replyToTick, { room, handle: actor.handle, ...reply });
      await stage.pause();
    }
  }
}

function answer({ insists, accepts }: Part, tick: Tick): ReplyInput {
  const offers = (options: OfferView = {}): boolean =>
    Object.entries(options).every(([issue, option]) => tick.current_offer[issue] === option);

  if (!insists || offers(insists.on)) {
    return { action: "accept", ...accepts.find(({ when }) => offers(when))?.stance };
  }
  return tick.can_counter_offer
    ? { action: "counter_offer", offer: insists.on, ...insists.stance }
    : { action: "reject", ...insists.stance };
}
