import { readWhen, type When } from "./times";

/** One thing that a note says of its writer. */
export interface Statement {
  /** The writer's own words. */
  readonly quote: string;
  readonly wish: "like" | "avoid";
  /** What it is about, without the words of wishing. Empty if it is about a time alone. */
  readonly topic: string;
  /** The work that it bears on without naming it, as a bad back does on lifting. */
  readonly implied: readonly string[];
  readonly when?: When;
  /** Whether `when` is the only time that suits. */
  readonly isOnly: boolean;
}

const anyOf = (words: string): RegExp =>
  new RegExp(
    `(?<![\\w'])(?:${words
      .trim()
      .split(/\s*,\s*/)
      .join("|")})(?![\\w'])`,
    "gi",
  );

/** Two negatives, or a negative in form alone. */
const WILLING = anyOf(`
  (?:do|does|would|wo)(?:n'?t| not) (?:really )?mind, never mind, can(?:'?t|not) wait,
  (?:no|not an?|isn'?t an?|never an?) (?:problem|trouble|bother|issue|objection)s?,
  (?:\\w+n'?t|not|never) (?:at all |too |half |get |really )?(?:afraid|scared|bad|averse|opposed|against|hate|dislike|bother|tired?|say no|object),
  nothing (?:against|i (?:like|love|enjoy) more), no stranger, not only, why not`);

const UNWILLING = anyOf(`
  \\w+n't, (?:ca|do|wo|does|would|should|is)nt, cannot, not, never, no, none, nothing, without, neither, nor,
  hates?, dislike, detest, loathe, dread, avoid, skip, refuse, unable, impossible, struggle, barely, hardly,
  bad, terrible, awful, hopeless, useless, rubbish, poor, lousy, worst, hard for me, difficult, a pain,
  afraid, scared, nervous, anxious, terrif(?:ied|y|ies), scares?, bores?, allergic, allergy, tired of, sick of, fed up, had enough,
  too (?:heavy|much|hard|far|late|early|old|weak), (?:is|are) out, me out, out of action, pass on, spare me,
  keep me (?:away|off), (?:someone|somebody|anyone) else, except, other than, apart from, lost, sold,
  hurts?, aches?, injured, injury, sore, broken?, sprained, dodgy, surgery, recovering, in the (?:shop|garage)`);

const EAGER = anyOf(`
  loves?, like, enjoy, adore, happy, happily, glad, gladly, keen, eager, delighted, fancy, prefer, rather, want,
  volunteer, favou?rite, hobby, passion, fun, speciality, specialty, my thing, forte, up for, up my (?:street|alley),
  (?:good|great|handy|fine|ok|okay|comfortable|experienced|skilled) (?:at|with|in|for|by),
  (?:is|are) (?:fine|ok|okay|good|great|easy|best), suits?, works? (?:for me|best), free, available,
  know, can, could, will, i'll, let me, give me, put me down, sign me up, count me in, count on me, to me, used to,
  i(?: have|'ve got|'ve| own| got), i(?:'m| am| was| work as) an?, i(?:'m| am) strong, yes`);

const BUSY = anyOf(`
  busy, away, unavailable, asleep, out, off, gone, leave, leaving, travell?ing, (?:at )?work(?:ing)?(?! (?:for me|best)),
  shifts?, appointment, i(?: have|'ve got)(?! (?:time|the|all|free|a free|an? hour))`);

const ONLY = anyOf("only, just, nothing but");

/** A clause about another person says nothing of the writer. */
const SOMEONE_ELSE =
  /^(?:he|she|they|my (?:wife|husband|partner|son|daughter|kids?|sister|brother|mum|mom|dad|friend|neighbou?r)|\p{Lu}\p{Ll}+(?<!ing) (?:loves|likes|hates|enjoys|wants|can|cannot|will|said|has))\b(?!.*\b(?:I|me)\b)/u;

const FILLER = anyOf(`
  i, i'm, i'd, i've, im, am, me, my, myself, we, you, it, it's, its, that, that's, this, is, are, be, was, been,
  a, an, the, to, of, for, on, in, at, with, from, by, about, any, anything, something, everything, stuff, some,
  do, doing, does, did, have, has, having, get, got, make it, come, there, around, here, help, helping, take, handle,
  really, very, quite, so, much, more, all, also, too, please, thanks, thank, sorry, honestly, would, should, must,
  need, able, ask, put, give, fan, big fan, good, great, well, time, day, then, if, needed, possible, else, one, person`);

/** What people say in place of naming the work. */
const IMPLICATIONS: readonly (readonly [RegExp, wish: Statement["wish"] | undefined, string[]])[] =
  [
    [
      /\b(?:my|bad|sore|dodgy|injured|broken|sprained) (?:\w+ )?(?:back|knees?|shoulder|wrist|arm|hip|ankle|leg)\b|\b(?:back|knee|shoulder|hip) (?:pain|injury|problems?|surgery|trouble)\b/i,
      undefined,
      ["carry heavy things", "lift", "move furniture"],
    ],
    [
      /\b(?:pregnant|wheelchair|crutches|hernia|sciatica|slipped disc|arthritis)\b/i,
      "avoid",
      ["carry heavy things", "lift", "move furniture"],
    ],
    [
      /\b(?:lift(?:ing)?|heavy|strong(?! \w))\b/i,
      undefined,
      ["carry heavy things", "move furniture"],
    ],
    [/\b(?:car|van|truck|licen[cs]e|driv(?:e|er|ing))\b/i, undefined, ["drive", "pick up by car"]],
    [/\b(?:heights|ladders?)\b/i, undefined, ["climb a ladder", "hang the lights"]],
    [/\b(?:numbers|maths?|accountant|spreadsheets?)\b/i, undefined, ["keep the budget"]],
    [/\bvenues?\b/i, undefined, ["find a place"]],
    [/\bvertigo\b/i, "avoid", ["climb a ladder", "hang the lights"]],
  ];

/** "Anything but X" and "X rather than Y" refuse their last part. */
const REFUSALS_IN_DISGUISE: readonly (readonly [RegExp, string])[] = [
  [/\b(anything|everything|whatever) but\b/gi, "$1, except"],
  [/ (?:rather than|instead of) /gi, ", not "],
  [/(\brather\b(?! not)[^,]*?) than /gi, "$1, not "],
  [/(\bprefer \w+ing\b[^,]*?) (?:to|over) /gi, "$1, not "],
];

const CLAUSE_BREAK =
  /\s*(?:[,:()–—]\s|[()–—]| - |\b(?:but|though|although|however|whereas|while|because|since|so(?= (?:i|no|not|please|don't)\b)|and(?! \d)|or)\b|(?=\b(?:except|apart from|other than)\b))\s*/i;

/** Reads English by its words of wishing and refusing. A clause without any takes its neighbour's. */
export function readStatements(note: string): Statement[] {
  return note
    .replace(/[’‘]/g, "'")
    .split(/(?<=[.!;])\s+|\n+|(?<=\?)\s+(?=\S+(?:\s+\S+){3})/)
    .flatMap((sentence) => readSentence(sentence.trim()));
}

interface Clause {
  readonly text: string;
  readonly wish?: Statement["wish"];
  readonly topic: string;
  readonly when?: When;
  readonly isOnly: boolean;
  /** It has no subject of its own, as an item of a list has none. */
  readonly isFragment: boolean;
}

function readSentence(quote: string): Statement[] {
  const plain = REFUSALS_IN_DISGUISE.reduce((text, [from, to]) => text.replace(from, to), quote);
  const clauses = plain
    .replace(/\?\s+/g, ", ")
    .split(CLAUSE_BREAK)
    .filter((text) => /\w/.test(text))
    .map(readClause);

  let isOthers = false;
  return clauses.flatMap((clause, index) => {
    if (SOMEONE_ELSE.test(clause.text.replace(/^(He|She|They|My)\b/, (word) => word.toLowerCase())))
      isOthers = true;
    else if (!clause.isFragment) isOthers = false;

    const stance = clause.wish || !clause.isFragment ? clause : neighbourOf(clauses, index);
    const implications = IMPLICATIONS.filter(([pattern]) => pattern.test(clause.text));
    const wish = implications.find(([, fixed]) => fixed)?.[1] ?? stance?.wish;
    if (!wish || isOthers) return [];
    const implied = implications.flatMap(([, , work]) => work);
    const { topic, when } = clause;
    return { quote, wish, topic, implied, when, isOnly: stance?.isOnly ?? false };
  });
}

/** The clause before ("I can't drive, lift or cook"), else the one after ("Cooking? No thanks"). */
function neighbourOf(clauses: readonly Clause[], index: number): Clause | undefined {
  const before = clauses.slice(0, index).findLast((each) => each.wish || !each.isFragment);
  const after = clauses.slice(index + 1).find((each) => each.wish || !each.isFragment);
  return before ?? (after?.isFragment || after?.topic === "" ? after : undefined);
}

function readClause(text: string): Clause {
  const { when, rest } = readWhen(text);
  const has = (cue: RegExp): boolean => rest.search(cue) >= 0;
  const isOnly =
    when !== undefined && (has(ONLY) || (has(EAGER) && /\b(until|till)\b/i.test(text)));
  const isBusy = when !== undefined && has(BUSY) && !isOnly && !/\b(free|can|happy)\b/i.test(rest);
  const isUnwilling = rest.replace(WILLING, " ").search(UNWILLING) >= 0;

  let wish: Clause["wish"];
  // "I'm not busy on Sunday" refuses nothing.
  if (isBusy) wish = isUnwilling && !/\b(out|work)\b/i.test(rest) ? undefined : "avoid";
  else if (isUnwilling) wish = "avoid";
  else if (isOnly || has(WILLING) || has(EAGER)) wish = "like";

  const cues = [WILLING, UNWILLING, EAGER, ONLY, FILLER];
  // To the embedding model, dishes are what a cook makes.
  const words = cues
    .reduce((left, cue) => left.replace(cue, " "), rest)
    .replace(/^\s*dishes\s*$/i, "washing up dishes");
  return {
    text,
    wish,
    topic: isBusy ? "" : (words.match(/[\p{L}\d][\p{L}\d'-]*/gu) ?? []).join(" ").toLowerCase(),
    when,
    isOnly: isOnly && !isUnwilling,
    isFragment: !/\b(?:i|we|you|it|there|see|thanks)\b/i.test(text),
  };
}
