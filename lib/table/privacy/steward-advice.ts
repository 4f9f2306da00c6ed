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
export function isAdvice(field: Field, text: string): boolean {
  return ADVICE[field].some((pattern) => pattern.test(text));
}
