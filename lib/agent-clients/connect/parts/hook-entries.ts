import { isDeepStrictEqual } from "node:util";
import type { Hook, HooksPart } from "../../adapters/adapter";
import { isTable, type KeyPath, listAt, type Table, tableAt, valueAt } from "../formats/document";
import { json } from "../formats/json";

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|<>])+`;
const ending = (name: string): string =>
  String.raw`(?:'(?:[^']|'\\'')*${name}'|"[^"]*${name}"|[^\s'";&|]*${name})`;

/** Our command, however and by whichever release it was written, with the user's words around it. */
const OUR_COMMAND = new RegExp(
  String.raw`(?<=^|[\s;&|])(?:MYCELIUM_(?:API_URL|DATA_DIR)=${WORD} )*` +
    String.raw`(?:${ending(String.raw`(?:node|nodejs|bun)(?:\.exe)?`)} )?` +
    String.raw`${ending(String.raw`(?<![\w-])mycelium(?:\.[cm]js)?`)} hook(?![\w-])` +
    String.raw`(?: --(?:client|url|data-dir) ${WORD}| --(?:guard|wake|work)(?![\w-]))*`,
);

/** Those that the first release wrote. Any other is the user's choice. */
const RELEASED = { timeout: 5, matcher: "Write|Delete" };

interface Found {
  readonly event: string;
  readonly at: KeyPath;
  readonly entry: Table & { readonly command: string };
  /** It is all that its group holds. */
  readonly isAlone: boolean;
}

/** A timeout, other fields and words that the user has added to a command stay. */
export function withHooks(text: string, part: HooksPart): string {
  const earlier = findOurs(text);
  let changed = text;
  for (const [field, value] of Object.entries(part.required ?? {})) {
    if (!(field in json.parse(changed))) changed = json.set(changed, [field], value);
  }
  for (const hook of part.hooks) {
    const present = findOurs(changed).find((found) => isFor(found, hook));
    changed = present ? update(changed, present, hook) : add(changed, hook, part, earlier);
  }
  return removeWhere(changed, (found, all) => {
    const hook = part.hooks.find((one) => isFor(found, one));
    return !hook || all.find((other) => isFor(other, hook)) !== found;
  });
}

export function withoutHooks(text: string, { required = {} }: HooksPart): string {
  const rest = removeWhere(text, () => true);
  if (rest === text || !isDeepStrictEqual({ ...json.parse(rest) }, required)) return rest;
  return Object.keys(required).reduce((left, field) => json.unset(left, [field]), rest);
}

export function hasHooks(text: string): boolean {
  return findOurs(text).length > 0;
}

function update(text: string, { at, entry }: Found, hook: Hook): string {
  const fields = {
    ...hook.entry,
    ...entry,
    command: entry.command.replace(OUR_COMMAND, () => hook.entry.command),
    ...(entry.matcher === RELEASED.matcher && { matcher: hook.matcher }),
  };
  return Object.entries(fields)
    .filter(([field, value]) => !isDeepStrictEqual(entry[field], value))
    .reduce((changed, [field, value]) => json.set(changed, [...at, field], value), text);
}

function add(text: string, hook: Hook, part: HooksPart, earlier: readonly Found[]): string {
  const { event, matcher } = hook;
  const entry = { ...hook.entry, ...inherited(hook, earlier) };
  const item = part.isFlat ? { ...entry, matcher } : { matcher, hooks: [entry] };
  return json.set(text, ["hooks", event, listAt(json.parse(text), ["hooks", event]).length], item);
}

/** The hook that reports an edit used to run before it, and takes the user's additions along. */
function inherited(hook: Hook, earlier: readonly Found[]): Table {
  const moved = earlier.find(
    ({ event, entry }) => event === "PreToolUse" && !entry.command.includes(" --client "),
  );
  const model = moved ?? earlier[0];
  if (!model) return {};
  const { command, timeout, ...others } = model.entry;

  // A name given to one hook must be given to all, or one agent would have two.
  const words = command.replace(OUR_COMMAND, () => hook.entry.command);
  if (moved && hook.event === "PostToolUse") {
    const isChosen = timeout !== undefined && timeout !== RELEASED.timeout;
    return { ...others, command: words, ...(isChosen && { timeout }) };
  }
  return /MYCELIUM_| -H | --handle\b/.test(words) ? { command: words } : {};
}

/** One event may have a plain hook, and beside it the waiter or the guard. */
function isFor({ event, entry }: Found, hook: Hook): boolean {
  const roleOf = (command: string): string | undefined => / --(wake|guard)\b/.exec(command)?.[1];
  return event === hook.event && roleOf(entry.command) === roleOf(hook.entry.command);
}

/** From the last, so that the places of the others hold. */
function removeWhere(text: string, goes: (found: Found, all: Found[]) => boolean): string {
  const all = findOurs(text);
  return all
    .filter((found) => goes(found, all))
    .reduceRight((rest, { at, isAlone }) => json.unset(rest, isAlone ? at.slice(0, 3) : at), text);
}

function findOurs(text: string): Found[] {
  const settings = json.parse(text);
  return Object.entries(tableAt(settings, ["hooks"])).flatMap(([event, items]) =>
    (Array.isArray(items) ? items : []).flatMap((item: unknown, index) => {
      const group = valueAt(item, ["hooks"]);
      const at = ["hooks", event, index];
      const places = Array.isArray(group) ? group.map((_, inner) => [...at, "hooks", inner]) : [at];
      return places.flatMap((place) => {
        const entry = valueAt(settings, place);
        return isOurs(entry) ? { event, at: place, entry, isAlone: places.length === 1 } : [];
      });
    }),
  );
}

function isOurs(entry: unknown): entry is Found["entry"] {
  return isTable(entry) && typeof entry.command === "string" && OUR_COMMAND.test(entry.command);
}
