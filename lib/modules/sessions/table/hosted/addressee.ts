import { foldName } from "@/lib/platform/text/names";

/** A sentence from the Say box. Without `to` it is for everyone. */
export interface Sentence {
  readonly text: string;
  readonly to?: string;
}

const TO_THE_ROOM =
  /^(please,? )?tell (them|everyone|everybody|the (others|room))( that)?[:,]? (?=\S)/i;
const TO_THE_AGENT = /^(?:(?:please|can you|could you),? )*(tell|ask|let|remind) (?=\S)/i;
const GREETING = /^(?:(?:hey|hi|hello|thanks|thank you|ok|okay|sorry|dear|so|and)[,!]? )?/i;
const AFTER_A_CALL =
  /^(?:\s*[,:!?]|\s+[-–—]|\s+(?:can|could|will|would|do|did|are|have) you\b|\s+please\b)/i;

/** What was typed, without the part that speaks to the agent, and the seat that it calls on. */
export function readSentence(typed: string, others: readonly string[]): Sentence {
  const text = typed.trim();
  if (TO_THE_ROOM.test(text)) return { text: text.replace(TO_THE_ROOM, "") };
  return readRelayed(text, others) ?? { text, to: findCalled(text, others) };
}

/** For where only text can be shown. */
export function withAddressee({ text, to }: Sentence): string {
  return to === undefined || isNamedIn(text, to) ? text : `@${to} ${text}`;
}

/** "Tell Cleo that I can drive her" becomes "I can drive you", to Cleo. */
function readRelayed(text: string, others: readonly string[]): Sentence | undefined {
  const [opening = "", verb = ""] = TO_THE_AGENT.exec(text) ?? [];
  const named = opening ? nameAtStart(text.slice(opening.length), others) : undefined;
  if (!named || !/^[:,]? \S/.test(named.rest) || namesAnother(named.rest, others)) return undefined;
  if (verb.toLowerCase() === "let" && !named.rest.startsWith(" know ")) return undefined;

  const message = named.rest.replace(/^( know)?( that)?[:,]? /, "");
  const mentionsOthers = others.some((seat) => seat !== named.seat && isNamedIn(message, seat));
  const said = mentionsOthers ? message : toSecondPerson(message);
  if (/^to /i.test(said)) return { to: named.seat, text: `Please ${said.slice(3)}` };
  if (/^not to /i.test(said)) return { to: named.seat, text: `Please don't ${said.slice(7)}` };
  if (verb.toLowerCase() === "ask" && /^(if|whether|what|when|where|how|about|for) /i.test(said)) {
    return { to: named.seat, text: `May I ask ${said.replace(/[.?!]*$/, "?")}` };
  }
  return { to: named.seat, text: said.charAt(0).toUpperCase() + said.slice(1) };
}

/** "Ben, could you…", "@Ben …" or "…, Ben?". A sentence that is only about Ben calls on nobody. */
function findCalled(text: string, others: readonly string[]): string | undefined {
  const opening = text.replace(GREETING, "");
  const first = nameAtStart(opening, others);
  if (first && namesAnother(first.rest, others)) return undefined;
  if (first && (opening.startsWith("@") || AFTER_A_CALL.test(first.rest))) return first.seat;
  if (first && opening !== text && /^[.!]*$/.test(first.rest)) return first.seat;

  const last = nameAtStart(/, ([^,]+)$/.exec(text)?.[1] ?? "", others);
  if (last && /^[.?!]*$/.test(last.rest)) return last.seat;
  const mentioned = text.split(/(?<!\S)(?=@)/).flatMap((part) => {
    return part.startsWith("@") ? (nameAtStart(part, others)?.seat ?? []) : [];
  });
  return new Set(mentioned).size === 1 ? mentioned[0] : undefined;
}

/** By a seat's whole name, or by its first word if no other seat shares that. */
function nameAtStart(
  text: string,
  seats: readonly string[],
): { seat: string; rest: string } | undefined {
  const bare = text.replace(/^@/, "");
  const firstWord = (seat: string): string => seat.split(" ")[0] ?? seat;
  const isUnique = (seat: string): boolean =>
    seats.filter((other) => foldName(firstWord(other)) === foldName(firstWord(seat))).length === 1;
  return [
    ...seats.toSorted((a, b) => b.length - a.length).map((seat) => ({ seat, name: seat })),
    ...seats.filter(isUnique).map((seat) => ({ seat, name: firstWord(seat) })),
  ]
    .filter(({ name }) => bare.slice(0, name.length).toLowerCase() === name.toLowerCase())
    .map(({ seat, name }) => ({ seat, rest: bare.slice(name.length) }))
    .find(({ rest }) => !/^(?:[\p{L}\p{N}_]|['’-]\p{L})/u.test(rest));
}

/** A line has one addressee, so "Ben and Cleo, …" is for everyone. */
function namesAnother(rest: string, seats: readonly string[]): boolean {
  const [joint] = /^(?:,? and |, | & | (?=@))/i.exec(rest) ?? [];
  const next = joint === undefined ? undefined : nameAtStart(rest.slice(joint.length), seats);
  return next !== undefined && (joint !== ", " || /^(,| and )/.test(next.rest));
}

function isNamedIn(text: string, seat: string): boolean {
  return text.split(/\s+/).some((word) => nameAtStart(word, [seat]));
}

const IRREGULAR = new Map(
  Object.entries({ is: "are", was: "were", has: "have", does: "do", goes: "go", "'s": "'re" }),
);

/** After "her", these show that she is the object and owns nothing. */
const NOT_OWNED =
  /^(?:$|\s*\p{P}|\s+(?:a|an|the|some|my|to|at|on|in|up|out|off|with|for|from|if|and|but|or|when|after|before|there|here|home|back|later|too|today|tonight|tomorrow|this|that|next|about)\b)/iu;

function toSecondPerson(text: string): string {
  // With another person in it, "her" may be that person.
  if (/\bmy (?:wife|husband|partner|son|daughter|sister|brother|mum|mom|dad|friend)\b/i.test(text))
    return text;
  return text
    .replace(
      /\bs?he( ?)(['’]s|(?:is|was|has|does|goes)(?=(?:n['’]t)?\b)|[a-z]+[^s\s]s\b)?(?![a-mo-z])/gi,
      toYou,
    )
    .replace(/\bs?he\b/gi, "you")
    .replace(/\b(?:him|her)self\b/gi, "yourself")
    .replace(/\bhim\b/gi, "you")
    .replace(/\bhers\b/gi, "yours")
    .replace(/\b(his|her)\b/gi, (word, _, at: number, all: string) => {
      const isAlone = NOT_OWNED.test(all.slice(at + word.length));
      return isAlone ? (word.toLowerCase() === "his" ? "yours" : "you") : "your";
    });
}

function toYou(whole: string, space: string, verb: string | undefined): string {
  if (verb === undefined || (space === "" && !/^['’]/.test(verb))) return whole;
  const plural = IRREGULAR.get(verb.replace("’", "'").toLowerCase());
  return `you${space}${plural ?? (verb === "always" ? verb : verb.slice(0, -1))}`;
}
