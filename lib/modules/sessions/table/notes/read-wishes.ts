import { stemmer } from "stemmer";
import { listOf } from "@/lib/platform/text/list-of";
import { findName } from "@/lib/platform/text/names";
import { clip } from "@/lib/platform/text/one-line";
import { wordsOf } from "../privacy/words";
import type { Brief, InferredWish } from "../schemas/brief";
import type { Need, Table } from "../state";
import { readStatements, type Statement } from "./statements";
import { fallsIn, mayOverlap, readWhen, shareHour, type When } from "./times";

/** The cosine of two short texts, or undefined while the embedding model cannot be had. */
export type Similarity = (one: string, other: string) => Promise<number | undefined>;

/** Below this cosine a statement is about something else. */
const RELATED = 0.4;
/** What a statement only implies has to fit better. */
const IMPLIED_DISCOUNT = 0.05;
/** A statement is also about the needs that fit it nearly as well as the best. */
const NEARLY = 0.08;
/** What a shared word adds, so that it is enough by itself where there is no model. */
const SHARED_WORD = 0.1;
/** Each is embedded, and a note of 2,000 characters could hold hundreds. */
const MOST_STATEMENTS = 40;

/** Two texts that share only these share nothing. */
const EMPTY_STEMS = new Set(
  "the and for from with out off all our thing find run take look give pick set make get keep bring put help"
    .split(" ")
    .map((word) => stemmer(word)),
);

interface Finding extends InferredWish {
  readonly strength: number;
}

/** What a person's note and ticked times say of each need. Needs that they leave open are absent. */
export async function readWishes(
  table: Pick<Table, "needs" | "slots">,
  { note, slots }: Pick<Brief, "note" | "slots">,
  similarity: Similarity,
): Promise<InferredWish[]> {
  const statements = readStatements(note ?? "").slice(0, MOST_STATEMENTS);
  const findings = [
    ...table.needs.flatMap((need) => findUnticked(need, table.slots, slots ?? [])),
    ...table.needs.flatMap((need) => findBusy(need, statements)),
  ];
  for (const statement of statements) {
    findings.push(...(await findNamed(statement, table.needs, similarity)));
  }
  return table.needs.flatMap(({ title }) => {
    const [strongest] = findings
      .filter(({ need }) => need === title)
      .sort((a, b) => b.strength - a.strength || a.wish.localeCompare(b.wish));
    return strongest ? { need: title, wish: strongest.wish, why: strongest.why } : [];
  });
}

/** The time that the host gave a need, else one that its title names. */
function timeOf({ time, title }: Need): When | undefined {
  // A meal in a title is the work's object, and the shopping for it may be at any hour.
  return readWhen(time ?? title.replace(/\b(breakfast|lunch)\b/gi, "")).when;
}

function findUnticked(
  need: Need,
  offered: readonly string[],
  ticked: readonly string[],
): Finding[] {
  const unticked = offered.filter((slot) => findName(slot, ticked) === undefined);
  if (ticked.length === 0 || unticked.length === 0) return [];
  const slot = need.time && findName(need.time, offered);
  const isOut = slot ? unticked.includes(slot) : isOutside(timeOf(need), ticked, unticked);
  const why = `It is not at a time that you ticked (${listOf(ticked)}).`;
  return isOut ? [{ need: need.title, wish: "avoid", why, strength: Infinity }] : [];
}

/** A day that the Table never asked about is not ruled out, but "mornings only" rules out evenings. */
function isOutside(
  time: When | undefined,
  ticked: readonly string[],
  unticked: readonly string[],
): boolean {
  const read = (slots: readonly string[]): When[] =>
    slots.map((slot) => readWhen(slot).when ?? { days: [], hours: [] });
  const [free, busy] = [read(ticked), read(unticked)];
  if (!time || free.some((slot) => mayOverlap(slot, time))) return false;
  const isOtherHour = (other: When): boolean =>
    free.every((slot) => shareHour(slot, other) === false);
  return busy.some((slot) => mayOverlap(slot, time) || (isOtherHour(slot) && isOtherHour(time)));
}

function findBusy(need: Need, statements: readonly Statement[]): Finding[] {
  const time = timeOf(need);
  if (!time) return [];
  const only = statements.filter((each) => each.isOnly && each.topic === "");
  const fitsNone = only.every(({ when }) => when && !mayOverlap(time, when));
  const clash =
    statements.find(
      ({ wish, topic, when }) => wish === "avoid" && topic === "" && when && fallsIn(time, when),
    ) ?? (fitsNone ? only[0] : undefined);
  return clash ? [{ need: need.title, wish: "avoid", why: cite(clash), strength: Infinity }] : [];
}

async function findNamed(
  statement: Statement,
  needs: readonly Need[],
  similarity: Similarity,
): Promise<Finding[]> {
  const { topic, implied, wish, when } = statement;
  const possible = needs.filter((need) => {
    const time = timeOf(need);
    return !when || !time || mayOverlap(when, time);
  });
  const findings: Finding[] = [];
  for (const phrase of [topic, ...implied].filter(Boolean)) {
    const discount = phrase === topic ? 0 : IMPLIED_DISCOUNT;
    const fits: Finding[] = [];
    for (const need of possible) {
      const strength = (await fitOf(phrase, need, similarity)) - discount;
      fits.push({ need: need.title, wish, why: cite(statement), strength });
    }
    const least = Math.max(RELATED, ...fits.map(({ strength }) => strength - NEARLY));
    findings.push(...fits.filter(({ strength }) => strength >= least));
  }
  return findings;
}

async function fitOf(topic: string, need: Need, similarity: Similarity): Promise<number> {
  const title = readWhen(need.title).rest.trim() || need.title;
  const stems = stemsOf(title);
  const sharesWord = stemsOf(topic).some((stem) => stems.includes(stem));
  // "Drive guests from the station" is about driving, which its last words only blur.
  const [core = title] = title.split(/ (?:from|to|for|at|in|with|of|before|after|on) /i);
  const ofTitle = await similarity(topic, title);
  if (ofTitle === undefined) return sharesWord ? RELATED + SHARED_WORD : 0;
  const ofDetail = need.detail && (await similarity(topic, `${title}: ${clip(need.detail, 200)}`));
  const ofCore = await similarity(topic, core);
  return Math.max(ofTitle, ofCore ?? 0, ofDetail || 0) + (sharesWord ? SHARED_WORD : 0);
}

function stemsOf(text: string): string[] {
  return wordsOf(text)
    .map((word) => stemmer(word))
    .filter((stem) => stem.length > 2 && !EMPTY_STEMS.has(stem));
}

function cite({ quote }: Statement): string {
  return `You wrote “${clip(quote.replace(/[.;]$/, ""), 160)}”.`;
}

/** The brief as its agent acts on it: what the person chose, and what was read where they did not. */
export function withInferred(brief: Brief = {}, inferred: readonly InferredWish[] = []): Brief {
  const read = (wish: InferredWish["wish"]): string[] =>
    notOverruled(brief, inferred).flatMap((each) => (each.wish === wish ? each.need : []));
  return {
    ...brief,
    like: [...(brief.like ?? []), ...read("like")],
    avoid: [...(brief.avoid ?? []), ...read("avoid")],
  };
}

export function notOverruled(brief: Brief, inferred: readonly InferredWish[]): InferredWish[] {
  const chosen = [brief.like, brief.avoid, brief.neutral].flatMap((titles) => titles ?? []);
  return inferred.filter(({ need }) => findName(need, chosen) === undefined);
}
