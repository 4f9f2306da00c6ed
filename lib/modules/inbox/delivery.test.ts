import fc from "fast-check";
import { expect, test } from "vitest";
import { postMessage } from "@/lib/modules/messages/contract";
import { getOverview } from "@/lib/modules/overview/contract";
import { addTask, releaseTask } from "@/lib/modules/plan/contract";
import { getRoom } from "@/lib/modules/rooms/contract";
import { useHall } from "@/lib/testing/use-hall";
import { describeItem } from "./item";
import { collectNotices } from "./notices";
import { answerQuestion, askQuestion, getBriefing, peekInbox, takeInbox } from "./operations";

const app = useHall({ MYCELIUM_INBOX_PERSON_NAMES: "Julia" });

const PERSON = 3;
const PERSONS_NAMES = ["owner", "Owner", "HUMAN", "julia"];
const TOKEN = /<\d+>/g;

const anyone = fc.integer({ min: 0, max: PERSON });
const agent = fc.integer({ min: 0, max: PERSON - 1 });
const room = fc.integer({ min: 0, max: 2 });
const spelling = fc.nat(3);
const step = <Type extends string, Shape extends object>(
  type: Type,
  shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> },
) => fc.record(shape).map((fields) => ({ type, ...fields }));

const stepArbitrary = fc.oneof(
  {
    weight: 4,
    arbitrary: step("post", {
      room,
      spelling,
      from: agent,
      to: fc.option(anyone, { nil: undefined }),
      mentions: fc.array(anyone, { maxLength: 3 }),
      kind: fc.constantFrom(undefined, undefined, "action", "concern"),
      isToAll: fc.integer({ min: 0, max: 5 }).map((roll) => roll === 0),
      isLong: fc.integer({ min: 0, max: 5 }).map((roll) => roll === 0),
    }),
  },
  step("answer", { room, spelling, from: agent }),
  step("assign", { room, from: agent, to: agent }),
  step("free", { room, holder: agent }),
  {
    weight: 4,
    arbitrary: step("read", {
      room,
      spelling,
      reader: anyone,
      by: fc.constantFrom("notices", "inbox", "peek", "briefing"),
    }),
  },
);

let runs = 0;

/** Steps in one batch run at once. The Hall restarts between the two halves. */
const half = fc.array(fc.array(stepArbitrary, { minLength: 1, maxLength: 4 }), { minLength: 8 });

test("every item reaches each of its recipients once, and nobody else", { timeout: 180_000 }, () =>
  fc.assert(
    fc.asyncProperty(half, half, async (first, second) => {
      const run = ++runs;
      const rooms = [await app.newRoom(), await app.newRoom(), await app.newRoom()].map(
        ({ name }) => name,
      );
      const agents = ["ada", "bo", "ada-2"].map((name) => `r${run}.${name}`);
      const nameOf = (who: number, spelt = 0) =>
        who === PERSON ? PERSONS_NAMES[spelt] : spelt % 2 ? agents[who].toUpperCase() : agents[who];

      // Agent n works in the rooms up to n, so that not all of them hear what is for a room.
      const membersOf = (place: number) => [0, 1, 2].filter((who) => who >= place);
      for (const [place, name] of rooms.entries()) {
        for (const who of membersOf(place))
          await app.call(getRoom, { room: name }, { handle: agents[who] });
      }
      const placeOf = (who: number, place: number) => Math.min(who, place);

      const due: string[][] = [[], [], [], []];
      const heard: string[][] = [[], [], [], []];
      let count = 0;
      const owe = (recipients: (number | undefined)[], author?: number) => {
        const token = `<${++count}>`;
        for (const who of new Set(recipients))
          if (who !== undefined && who !== author) due[who].push(token);
        return token;
      };
      const hear = (who: number, texts: string[]) =>
        heard[who].push(...(texts.join().match(TOKEN) ?? []));

      const take = async (who: number, spelt = 0) => {
        const { items } = await app.call(takeInbox, {
          handle: nameOf(who, who === PERSON ? spelt : 0),
        });
        hear(who, items.map(describeItem));
        return items.length;
      };

      const play = async (each: (typeof first)[number][number]) => {
        if (each.type === "post") {
          const { from, to, mentions, kind, isToAll, isLong } = each;
          const place = placeOf(from, each.room);
          const recipients = [to, ...mentions, kind === "concern" ? PERSON : undefined];
          const token = owe([...recipients, ...(isToAll ? membersOf(place) : [])], from);
          const names = mentions.map((who, at) => `@${nameOf(who, (each.spelling + at) % 4)},`);

          await app.call(postMessage, {
            room: rooms[place],
            sender_handle: agents[from],
            recipient_handle:
              to === undefined
                ? undefined
                : `${each.spelling === 2 ? "@" : ""}${nameOf(to, each.spelling)}`,
            content: [...names, isToAll ? "@all" : "", isLong ? "語 ".repeat(900) : "", token].join(
              " ",
            ),
            ...(kind && { message_type: "event", metadata: { kind } }),
          });
        } else if (each.type === "answer") {
          const question = { room: rooms[placeOf(each.from, each.room)], text: "Which port?" };
          const { id } = await app.call(askQuestion, { ...question, handle: agents[each.from] });
          const text = owe([each.from]);
          await app.call(answerQuestion, { id, text, handle: nameOf(PERSON, each.spelling) });
        } else if (each.type === "assign") {
          const text = `Do ${owe([each.to], each.from)} @${agents[each.to]}`;
          await app.call(addTask, {
            room: rooms[placeOf(each.from, each.room)],
            text,
            handle: agents[each.from],
          });
        } else if (each.type === "free") {
          const [handle, name] = [agents[each.holder], rooms[placeOf(each.holder, each.room)]];
          const text = `Hold ${owe([each.holder])} @${handle}`;
          const { uid } = await app.call(addTask, { room: name, text, handle, claim: true });
          await app.call(releaseTask, { room: name, id: uid }, { isPerson: true, door: "ui" });
        } else if (each.by === "inbox") {
          await take(each.reader, each.spelling);
        } else if (each.by === "notices") {
          const caller = {
            handle: nameOf(each.reader),
            door: "cli",
            signal: app.hall.closing,
          } as const;
          hear(each.reader, await collectNotices(app.hall, caller, { operation: getRoom }));
        } else if (each.by === "peek") {
          await app.call(peekInbox, { handle: nameOf(each.reader) });
          await app.call(getOverview, { handle: "owner" });
        } else {
          const name = rooms[placeOf(each.reader, each.room)];
          await app.call(getBriefing, { room: name, handle: nameOf(each.reader) });
        }
      };

      for (const batch of first) await Promise.all(batch.map(play));
      await app.restart();
      for (const batch of second) await Promise.all(batch.map(play));
      for (const who of [0, 1, 2, PERSON]) while ((await take(who)) > 0);

      expect(due.flat().length).toBeGreaterThan(0);
      expect(heard.map((tokens) => tokens.toSorted())).toEqual(
        due.map((tokens) => tokens.toSorted()),
      );
    }),
    {
      seed: Number(process.env.SEED ?? 19),
      numRuns: Number(process.env.RUNS ?? 3),
      endOnFailure: true,
    },
  ),
);
