import { settingsSchema } from "@/lib/platform/config/settings";
import { readFixedAgenda } from "../agenda/agenda";
import type { Join, SessionEvent } from "../machine/events";
import { activeHandles } from "../machine/select";
import { createSession, type Session, type Setup } from "../machine/session";
import { situationOf } from "../machine/situation-of";
import { step } from "../machine/step";
import type { ReplyInput } from "../schemas/reply";
import type { StoredSession } from "../store/stored-session";

export const RULES = settingsSchema.parse({}).negotiation;

export const AGENDA = readFixedAgenda({
  budget: ["low", "high"],
  launch_day: ["monday", "friday"],
});

/** The pure machine with a clock of its own, and the test in the mediator's chair. */
export class Machine {
  now = 0;
  session: Session;

  constructor(setup: Partial<Setup> = {}) {
    this.session = createSession({ rules: RULES, ...setup }, this.now);
  }

  /** In its first round, which the first seat may counter. */
  static playing(seats: (string | Join)[], setup: Partial<Setup> = { agenda: AGENDA }) {
    const machine = new Machine(setup);
    for (const seat of seats) machine.join(seat);
    return machine.send({ type: "start" }).table();
  }

  get round() {
    return this.session.rounds.at(-1)!;
  }

  get stored(): StoredSession {
    const room = { id: "", name: "team", description: null, createdAt: new Date(0), dir: "" };
    const channel = { name: "team:session:abcd1234", room };
    const { session } = this;
    return { id: "", shortId: "abcd1234", channel, createdAt: new Date(0), revision: 0, session };
  }

  /** Goes through JSON, as the state does between any two events. */
  send(event: SessionEvent) {
    this.session = JSON.parse(JSON.stringify(step(this.session, event, this.now).session));
    return this;
  }

  join(seat: string | Join) {
    return this.send({ type: "join", ...(typeof seat === "string" ? { handle: seat } : seat) });
  }

  /** Tables the option at that place on every issue. */
  table(place = 0, mayCounter = activeHandles(this.session)[0]) {
    const { agenda } = situationOf(this.session, new Map(), 0);
    const offer = Object.fromEntries(
      agenda.map(({ name, options }) => [name, options[place % options.length]!]),
    );
    return this.send({ type: "mediated", mediation: { kind: "offer", offer, mayCounter } });
  }

  reply(handle: string, action: ReplyInput["action"], rest: Partial<ReplyInput> = {}) {
    return this.send({ type: "reply", handle, reply: { action, ...rest } });
  }

  wait(seconds: number) {
    this.now += seconds * 1000;
    return this.send({ type: "clock" });
  }
}

/** The body of the refusal that `act` throws, with its status. */
export function refusalOf(act: () => unknown) {
  try {
    act();
  } catch (error) {
    const { status, body } = error as { status: number; body: Record<string, unknown> };
    return { status, ...body };
  }
  throw new Error("It was not refused.");
}
