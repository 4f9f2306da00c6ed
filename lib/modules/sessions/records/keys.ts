import { sha256 } from "@/lib/platform/crypto/secrets";

export const DECISIONS_FOLDER = "decisions";
export const PRIORS_FOLDER = "l9/rule_update";

/** Four bytes a character still leave the name within what a file system allows. */
const MAX_SLUG_CHARACTERS = 50;

/** A topic as a file name. Topics that share one are the same topic. */
export function topicSlug(topic: string): string {
  const words = topic
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\p{L})\+\+/gu, "pp")
    .replace(/(?<=\p{L})#/gu, "sharp")
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  const slug = [...(words?.join("-") ?? "")];
  if (slug.length > 0 && slug.length <= MAX_SLUG_CHARACTERS) return slug.join("");

  const digest = sha256(slug.join("") || topic);
  const start = slug
    .slice(0, MAX_SLUG_CHARACTERS)
    .join("")
    .replace(/-[^-]*$/, "");
  return `${start || "topic"}-${digest.slice(0, 6)}`;
}

export function decisionKey(topic: string, shortId: string): string {
  return `${DECISIONS_FOLDER}/${topicSlug(topic)}-${shortId}`;
}

export function priorKey(topic: string): string {
  return `${PRIORS_FOLDER}/${topicSlug(topic)}`;
}
