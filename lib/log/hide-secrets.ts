import { SETTINGS, type Settings, valueOf } from "@/lib/config/settings";

export const HIDDEN = "(hidden)";

/** A shorter value would blot out ordinary words, and its gaps would give it away. */
const SHORTEST_SECRET = 6;

/** Secrets that no setting holds, by their shape. What the first group matches is kept. */
const SHAPES: readonly RegExp[] = [
  /(\b[a-z][a-z+]{1,15}:\/\/[^\s:@/]*:)[^\s/]+(?=@)/gi,
  /(\b(?:bearer|basic) )[\w.~+/=-]{12,}/gi,
  /(\b(?:set-)?cookie: ).+/gi,
  /([?&#][\w-]{0,20}(?:token|key|code|password|secret)=)[^\s&]+/gi,
  /(\/(?:join|invites)\/)[\w-]{8,}/g,
  /(\b(?:seat|myc)_)[\w.-]{20,}/g,
  /()\bS[A-Z2-7]{55}\b/g,
];

/** The values of the secret settings. Of an address, the password alone is secret. */
export function secretsIn(settings: Settings): string[] {
  return SETTINGS.filter(({ isSecret }) => isSecret)
    .map((setting) => String(valueOf(settings, setting) ?? ""))
    .flatMap((value) =>
      /^\w+:\/\//.test(value) && URL.canParse(value) ? passwordsIn(value) : value,
    )
    .filter((secret) => secret.length >= SHORTEST_SECRET);
}

/** A copy, with the secrets hidden in every text at any depth. */
export function hideSecretsIn(record: object, known: Iterable<string>): object {
  const hide = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? hideSecrets(value, known) : value;
  return JSON.parse(JSON.stringify(record, hide)) as object;
}

function hideSecrets(text: string, known: Iterable<string>): string {
  let shown = text;
  for (const secret of known) shown = shown.replaceAll(secret, HIDDEN);
  for (const shape of SHAPES) shown = shown.replace(shape, `$1${HIDDEN}`);
  return shown;
}

function passwordsIn(address: string): string[] {
  const { password, searchParams } = new URL(address);
  const { unescape } = process.getBuiltinModule("node:querystring");
  return [password, unescape(password), searchParams.get("password") ?? ""];
}
