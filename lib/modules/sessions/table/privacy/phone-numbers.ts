import { type CountryCode, parsePhoneNumberFromString } from "libphonenumber-js/max";

/** A number without a country code is tried in these. The Steward reads English only. */
const COUNTRIES: readonly CountryCode[] = ["US", "GB", "IE", "AU", "NZ", "IN", "ZA", "DE", "FR"];

/** Seven to fifteen digits, grouped in any way, and no part of a longer word, path or number. */
const CANDIDATE = /(?<![\w/#=+$€£-]|\d[.,:])\+?\(?\d(?:[ .()-]{0,2}\d){6,14}(?![\w/%-]|[.,:]\d)/g;

const DATE_OR_ADDRESS =
  /^(?:\d{4}[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-]\d{4})(?: \d\d?)?$|^\d{1,3}(?:\.\d{1,3}){3}$|^\d+\.\d+(?:\.\d+)?$(?<!\b\d{3}\.\d{3}\.\d{4})(?<!^\d{3}\.\d{4})/;

/** What stands before a number that is something else. */
const LABEL =
  /\b(?:build|port|pid|run|job|id|order|invoice|ticket|issue|pr|commit|version|release|ref|reference|serial|tracking|booking|seed|epoch|timestamp|row|offset|isbn|error|code|pipeline)s?(?: (?:number|no\.?|id|range))?(?: is| was|:)? ?$/i;

const PHONE = String.raw`(?:phone|telephone|mobile|mob|cell|cellphone|landline|tel|whatsapp|signal|sms|fax|(?:my|his|her|our|their|\w+'s|contact|home|work) (?:\w+ )?(?:number|no|num|digits|line))`;

/** Words that make any run of digits that could be dialled a phone number. */
const CUES_BEFORE = [
  new RegExp(String.raw`\b${PHONE}\b(?:\W+\w+){0,3}\W*$`, "i"),
  /(?<!\b(?:the|this|that|each|api|function) )\b(?:call|text|txt|ring|dial|buzz|facetime)\b(?:\W+[a-z']+){0,4}\W*$/i,
  /\b(?:get|reach|ping|catch|find|try|contact|message|msg|hit|got|hold of|shout)(?: \w+){0,2} (?:me|us|him|her|them)\b(?:\W+[a-z']+){0,3}\W*$/i,
  /\b(?:i'm|i am|we're|reachable|reached|available|contactable)(?: \w+)? (?:on|at|via) $/i,
];
const CUES_AFTER = [
  new RegExp(
    String.raw`^\W*(?:(?:is|that's|it's|on) )?(?:\w+'s |my |the |his |her |our )?(?:\w+ )?${PHONE}\b`,
    "i",
  ),
  /^\W*(?:\w+ ){0,4}(?:call|text|ring|reach|get|ping) (?:me|us)\b/i,
];

const REACH = 60;

/** The library says what could be dialled, and the words around it whether that is what is meant. */
export function hasPhoneNumber(text: string): boolean {
  return [...text.matchAll(CANDIDATE)].some(({ 0: candidate, index }) => {
    if (DATE_OR_ADDRESS.test(candidate)) return false;
    const before = text.slice(Math.max(0, index - REACH), index);
    const after = text.slice(index + candidate.length, index + candidate.length + REACH);
    if (candidate.startsWith("+")) return parsePhoneNumberFromString(candidate)?.isPossible();
    if (LABEL.test(before)) return false;

    const hasCue =
      CUES_BEFORE.some((cue) => cue.test(before)) || CUES_AFTER.some((cue) => cue.test(after));
    const isAlone = !/\p{L}/u.test(before + after);
    if (hasCue) return isLocal(candidate) || isDialled(candidate, "isPossible");
    return isWrittenAsPhone(candidate)
      ? isDialled(candidate, "isPossible")
      : isAlone && isDialled(candidate, "isValid");
  });
}

/** Without its area code, which the library cannot judge. */
function isLocal(candidate: string): boolean {
  return candidate.replace(/\D/g, "").length <= 8;
}

/** With a trunk zero, or in the groups of North America. Nobody writes a quantity so. */
function isWrittenAsPhone(candidate: string): boolean {
  const isGrouped = /^(?:1[ .-])?(?:\(\d{3}\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}$/.test(candidate);
  return isGrouped || (/^\(?0[1-9]/.test(candidate) && candidate.replace(/\D/g, "").length >= 10);
}

function isDialled(candidate: string, test: "isPossible" | "isValid"): boolean {
  return COUNTRIES.some((country) => parsePhoneNumberFromString(candidate, country)?.[test]());
}
