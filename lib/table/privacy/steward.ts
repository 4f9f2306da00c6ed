import { isAdvice } from "./steward-advice";
import { hasContactDetails, hasPrivateField, hasSecret } from "./steward-data";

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
