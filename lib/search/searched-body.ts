const EPISODES = "log/episodes/";
const FIRST_JSON_SECTION = /^## .*\n\n```(?:ndjson|jsonl)$/m;

/**
 * The part of a body that search reads, which starts where the body does. An episode ends in
 * signed lines and envelopes, whose JSON repeats its account and would match a word such as "status".
 */
export function searchedBody(key: string, body: string): string {
  if (!key.startsWith(EPISODES)) return body;
  return body.slice(0, FIRST_JSON_SECTION.exec(body)?.index);
}
