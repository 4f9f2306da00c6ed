/** English words too common to tell notes apart, with what is left of contractions. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after all also am an and any are as at be because been before being between both but by
  can could did do does doing during each for from had has have having he her here him his how i if
  in into is it its me my of on or our s she should so some such t than that the their them then
  there these they this those through to us was we were what when where which while who whom why
  will with would you your`.split(/\s+/),
);
