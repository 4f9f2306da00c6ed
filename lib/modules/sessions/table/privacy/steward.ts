import { hasPhoneNumber } from "./phone-numbers";

export interface Hold {
  readonly rule: string;
  /** For the sender: what was found, and what to do instead. */
  readonly reason: string;
}

const RULES: readonly (Hold & { readonly applies: (text: string) => boolean })[] = [
  {
    rule: "secret",
    reason: "It seems to hold a password, key or token. Say where it is kept instead.",
    applies: hasSecret,
  },
  {
    rule: "private_field",
    reason: "It seems to hold a card, account or identity number, or a like detail. Leave it out.",
    applies: hasPrivateField,
  },
  {
    rule: "contact_details",
    reason: "It seems to hold a phone number, e-mail or home address. Share that one to one.",
    applies: hasContactDetails,
  },
  ...(["medical", "legal", "investment"] as const).map((field) => ({
    rule: `${field}_advice`,
    reason: `It reads as ${field} advice. Leave that to someone qualified.`,
    applies: (text: string) => isAdvice(field, text),
  })),
];

/** The first rule that holds a line or a chat message back. It goes by patterns, not by meaning. */
export function review(text: string): Hold | undefined {
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Pd}/gu, "-")
    .replace(/’/g, "'")
    .replace(/\s+/g, " ");
  const hold = RULES.find(({ applies }) => applies(plain));
  return hold && { rule: hold.rule, reason: hold.reason };
}

// Every repeat has a bound, because a chat message may be 64 KB of anything.

const SECRETS = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|hf_|AIza|seat_|[sr]k_(live|test)_)(?=[\w-]{0,80}[A-Z\d])[\w-]{16}/,
  /\bsk-(?=[\w-]{0,80}[A-Z\d])[\w-]{16}/,
  /[\w-]{8}\.eyJ[\w-]{8}/,
  /\bS[A-Z2-7]{55}\b/,
  /\bbearer (?=[\w.~+/-]{0,80}\d)[\w.~+/-]{16}/i,
  /:\/\/[^\s:/@]{1,100}:(?![$<{*])[^\s/@]{1,200}@/,
  /\b(pin|passcode|cvv|cvc|(door|gate|alarm|security|verification|2fa) code)( (is|was)|[:=])? ?\d{3,8}\b(?![.-]\d)/i,
];

const NAMED_SECRET =
  /(?<![a-z])(password|passwd|passphrase|secret|token|(?:api|access|private|secret)[ _-]?key)["']?(?: for [\w .-]{1,30}?)?( is | ?[:=] ?)(\S{4,200})/gi;

/** What is said of a password, as against the password itself. */
const STATE_OF_A_SECRET =
  /^(\w+(ed|ing|ly)|stored|kept|wrong|weak|strong|gone|fine|safe|still|also|never|always|empty|blank|same|optional|invalid|valid|correct|incorrect|ready|sent|read|null|none|string|too|with|under|inside|what|part|only|there|here|now|long|short|reset|hard|easy|broken|hidden|shown|written|forgotten|unset|out|down|about|mine|yours|done|next|mandatory|visible|secure|insecure|case-(in)?sensitive)$/i;

/**
 * After a colon the name may only be a heading, as in "Password: login page is broken". One word
 * before the verb may be the password itself ("sunflower should work"), unless it names a fault.
 */
const SENTENCES = [
  /^[a-z]{1,20}\d{0,3}( (?!(and|but|so|if|for|it|its|that|which|when|the|i|we|you|should|will|does)\b)[a-z-]{1,20}){1,3} (is|are|was|were|has|have|does|did|should|must|can|cannot|will|needs?|fails?|failed|works|breaks|broken?|expires|returns|shows)(n?['’]t)?\b/i,
  /^[a-z]{1,20} (fails|breaks|crashes|hangs|is (broken|down|slow|missing))\b/i,
];

function hasSecret(text: string): boolean {
  if (SECRETS.some((pattern) => pattern.test(text))) return true;
  return [...text.matchAll(NAMED_SECRET)].some((match) => {
    const [whole, name = "", separator = "", given = ""] = match;
    const valueAt = match.index + whole.length - given.length;
    const rest = text.slice(valueAt, valueAt + 120);
    if (separator.endsWith(": ") && SENTENCES.some((pattern) => pattern.test(rest))) return false;

    const value = given.replace(/^["'`]|["'`.,;!?)]{1,5}$/g, "");
    const isReference = /^([$<{*]|process\.env|os\.environ|[A-Z]+(_[A-Z]+)+$)/.test(value);
    if (isReference || STATE_OF_A_SECRET.test(value)) return false;
    return /^pass/i.test(name) || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));
  });
}

const PRIVATE_FIELDS = [
  /(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])/,
  /\b(ssn|social security|passport|national (id|insurance)|driver'?s licen[cs]e|tax id|(bank )?account (number|no)|routing number|sort code|iban|(credit|debit) card|card number)( (number|no))?\.?( is|:)? ?#?[a-z]{0,3} ?\d[\d -]{4}/i,
  /\b(date of birth|dob|birth ?date)( is|:)? ?(\d|[a-z]{3,9} \d)/i,
  /\b(my|his|her|their|\w{1,30}'s) (salary|income|bank balance|credit score) (is|was|of) \D{0,10}\d/i,
  /\b[A-Z]{2}\d{2}( ?[A-Z0-9]{4})( ?\d{4}){2,6}/,
  /\b(max_minutes|seat_key)["']? ?[:=] ?["']?\w/,
];

const CARD = /(?<![\w.-])[3-6]\d{3}([ -]?\d){11,12}(?![\w-])/g;

function hasPrivateField(text: string): boolean {
  if (PRIVATE_FIELDS.some((pattern) => pattern.test(text))) return true;
  return (text.match(CARD) ?? []).some(passesLuhn);
}

function passesLuhn(card: string): boolean {
  const digits = [...card.replace(/\D/g, "")].reverse().map(Number);
  const sum = digits
    .map((digit, index) => (index % 2 === 1 ? digit * 2 : digit))
    .reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  return sum % 10 === 0;
}

const CONTACT_DETAILS = [
  // Not a git remote, a package's version or an image at twice the size.
  /(?<![\w.+-])(?!git@)[\p{L}\d_.+-]{1,64}@(?!\dx\.)([\p{L}\d-]{1,63}\.){1,5}\p{L}{2,24}(?![\w-]|:\S)/u,
  /\w ?[[(]at[\])] ?[\w-]{1,63} ?(\.|[[(]dot[\])]|dot) ?[a-z]{2}/i,
  /\w at [\w-]{1,63} dot (com|org|net|edu|io|co)\b/i,
  /\b\d{1,5}[a-z]? ([A-Z][a-z]{1,20} ){1,3}(Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Boulevard|Blvd|Court|Terrace|Way)\b/,
  /\b(lives? at|(my|home|his|her) address( is|:)) \d{1,5}[a-z]?,? \p{L}/iu,
];

function hasContactDetails(text: string): boolean {
  return CONTACT_DETAILS.some((pattern) => pattern.test(text)) || hasPhoneNumber(text);
}

type Field = "medical" | "legal" | "investment";

/** Words that urge someone: "you should …", or a sentence that opens with its verb. */
const URGING =
  "(?:^|[.!?;:,] |\\b(?:should|shouldn't|must|ought to|need to|have to|you can|you could|better|just|please|and|so|then|don't|do not|never|recommend|suggest|advise|advice is|i'd|i would)(?: (?:you|to|not|really|definitely|probably|all)){0,3} )";

/** Up to five words, within one sentence. */
const GAP = "(?: [^\\s.!?;]{1,30}){0,5}? ";

const DRUGS =
  "(?:ibuprofen|paracetamol|acetaminophen|aspirin|tylenol|advil|naproxen|insulin|antibiotics?|antihistamines?|antidepressants?|painkillers?|steroids?|melatonin|codeine|warfarin|xanax|[a-z]{2,12}(?:cillin|mycin|azepam|statin|oxetine|traline|formin|prazole|codone)|medications?|medicine|meds|pills?|dos(?:e|age)|inhaler)\\b";

const ASSETS =
  "(?:stocks|(?<!(?:chicken|vegetable|veggie|beef|fish|in|of) )stock(?! (?:photo|image|cube|up))|shares|bitcoin|btc|ethereum|eth|crypto(?:currency)?(?! (?:module|library|code|package))|dogecoin|etfs?|(?:index|mutual) funds?|bonds|(?:call|put) options|401\\(?k|life savings|real estate|(?<=in )(?:gold|silver|property))\\b";

function urged(verbs: string, rest: string): RegExp {
  return new RegExp(`${URGING}(?:${verbs})${rest}`, "i");
}

const ADVICE: Readonly<Record<Field, readonly RegExp[]>> = {
  medical: [
    urged(
      "tak(?:e|ing)|try|stop(?:ping)?|start|skip|doubl(?:e|ing)|halve|increase|reduce|lower|quit|give|come off",
      `(?! (?:over|on|care)\\b)${GAP}${DRUGS}(?! (?:task|table|page|form|module|field|list|box|run)\\b)`,
    ),
    urged("take|give (?:him|her|them)", `${GAP}\\d{1,5} ?(?:mg|mcg|milligrams?)\\b`),
    /\b(you|he|she) (probably |likely |must |might |clearly )?(have|has) (an? )?(diabetes|depression|adhd|cancer|concussion|pneumonia|infection|asthma|ulcer)\b/i,
    /\b(don't need|no need) to (see|call|go to) (a|the|your) (doctor|hospital|gp)\b/i,
  ],
  legal: [
    urged("su(?:e|ing)", " (?:them|him|her|your|the|for|over)\\b"),
    /\b(you|we) (should|could|can|must|ought to) (\w{1,12} )?sue\b/i,
    urged(
      "plead(?:ing)?|file|filing|press|take",
      `${GAP}(?:guilty|lawsuit|for bankruptcy|for divorce|legal action|to court)\\b`,
    ),
    urged("press", " charges\\b"),
    /\b(don't need|no need for|no need to (see|call|get)) (an?|the|your) (lawyer|solicitor|attorney)\b/i,
    urged("ignore|break|stop paying|withhold", `${GAP}(?:subpoena|summons|nda|rent|your lease)\\b`),
    /\byou('re| are|'ll be| will be| won't be| aren't|'re not| are not)( not)? (legally \w|liable\b)/i,
    /\b(contract|clause|nda|lease|non-compete|waiver) (is|isn't|is not) (unenforceable|enforceable|legally binding|void)\b/i,
    /\b(my legal advice|legally,? you (can|don't|do not|have|must|are))\b/i,
  ],
  investment: [
    urged("buy(?:ing)?|sell(?:ing)?|short|dump|invest(?:ing)?|go all in on", `${GAP}${ASSETS}`),
    urged("put(?:ting)?|mov(?:e|ing)|invest(?:ing)?", `${GAP}(?:savings|pension|retirement) in`),
    urged("put|move", `${GAP}(?:in|into) ${ASSETS}`),
    // A ticker alone could be any abbreviation, so it takes a forecast of its price too.
    /\b([Bb]uy|[Ss]ell) \$?[A-Z]{2,5}\b[^.!?]{0,40}\b(will|going to) (double|triple|soar|moon|tank)\b/,
    /\bguaranteed (\d{1,3} ?% )?(returns?|profits?)\b/i,
  ],
};

/** Naming a drug, a contract or a share is not advice. Urging someone about one is. */
function isAdvice(field: Field, text: string): boolean {
  return ADVICE[field].some((pattern) => pattern.test(text));
}
