// Compares a release's interface with today's. Each function lists, in words, what would break a
// program that was written against the release. Additions are not listed.
import { isDeepStrictEqual } from "node:util";
import Ajv from "ajv/dist/2020.js";
import { showSettings } from "@/scripts/lib/release/probe-settings.mjs";

type Json = Record<string, any>; // eslint-disable-line @typescript-eslint/no-explicit-any
type Compare = (was: Json, now: Json, at: string) => string[];

const ajv = new Ajv({ strict: false, validateFormats: false });

/** Each from the laxest to the strictest. */
const ACCESS = ["open", "guest", "member", "owner"];
const EFFECTS = ["reads", "adds", "overwrites"];

const LOWER_LIMITS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_LIMITS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const PARTS = ["items", "additionalProperties", "propertyNames"];
const COMPARED_APART = ["type", "enum", "default", "properties", "required", ...PARTS];

export function routeBreaks(released: Json, today: Json): string[] {
  return eachKept(released, today, "", (was, now, at) => [
    ...when(now.name !== was.name, `${at}: its operationId is now ${now.name}`),
    ...when(isStricter(ACCESS, was.access, now.access), `${at}: access is now ${now.access}`),
    ...credentialBreaks(was.credentials, now.credentials, at),
    ...inputBreaks(was.parameters, now.parameters, `${at} parameters`),
    ...when(now.needsBody && !was.needsBody, `${at}: a body is now required`),
    ...eachKept(was.body, now.body, `${at} body`, inputBreaks),
    ...eachKept(was.responses, now.responses, at, (types, typesNow, status) =>
      eachKept(types, typesNow, status, outputBreaks),
    ),
    ...Object.keys(now.responses)
      .filter((status) => status.startsWith("2") && !was.responses[status])
      .map((status) => `${at}: may now answer ${status}`),
  ]);
}

/** An empty list is a route that asks for none. */
function credentialBreaks(was: string[], now: string[], at: string): string[] {
  if (now.length === 0) return [];
  if (was.length === 0) return [`${at}: now asks for credentials`];
  return missing(was, now).map((credential) => `${at}: no longer takes ${credential}`);
}

export function toolBreaks(released: Json, today: Json): string[] {
  return eachKept(released, today, "", (was, now, at) => [
    ...when(isStricter(EFFECTS, was.effect, now.effect), `${at}: now says that it ${now.effect}`),
    ...inputBreaks(was.input, now.input, `${at} input`),
    ...outputBreaks(was.output, now.output, `${at} output`),
  ]);
}

export function commandBreaks(released: Json, today: Json): string[] {
  return eachKept(released, today, "", (was, now, at) => [
    ...eachKept(was.args, now.args, `${at} argument`, valueBreaks),
    ...when(
      now.args.slice(was.args.length).some((arg: Json) => arg.isRequired),
      `${at}: requires a new argument`,
    ),
    ...eachKept(was.flags, now.flags, at, flagBreaks),
  ]);
}

function flagBreaks(was: Json, now: Json, at: string): string[] {
  if (was.long !== now.long) return [`${at}: now stands for ${now.long}`];
  if (!was.value) return when(now.value, `${at}: now takes a value`);
  if (!now.value) return [`${at}: no longer takes a value`];
  return [
    ...valueBreaks(was.value, now.value, at),
    ...when(now.value.isVariadic && !was.value.isVariadic, `${at}: now takes the words after it`),
  ];
}

function valueBreaks(was: Json, now: Json, at: string): string[] {
  return [
    ...when(now.isRequired && !was.isRequired, `${at}: now required`),
    ...when(was.isVariadic && !now.isVariadic, `${at}: now takes only one`),
    ...when(now.choices && !was.choices, `${at}: now limited to ${now.choices}`),
    ...missing(was.choices, now.choices ?? was.choices).map((each) => `${at}: refuses ${each}`),
    ...defaultBreaks(was, now, at),
  ];
}

type CommandLine = Parameters<typeof showSettings>[0];

/** Tries every setting at once: unset, then with each old value in the file and in its variable. */
export async function settingBreaks(released: Json, commandLine: CommandLine): Promise<string[]> {
  const show = async (file: Json, env?: Json) =>
    JSON.parse((await showSettings(commandLine, file, env)).stdout);
  const defaults = await show({});
  const breaks = eachKept(released, defaults, "", (was, now, at) =>
    when(now !== was.default, `${at}: the default is now ${JSON.stringify(now)}`),
  );

  const kept = Object.entries(released).filter(([key]) => key in defaults);
  const turns = Math.max(...kept.map(([, { accepts }]) => accepts.length));
  for (let turn = 0; turn < turns; turn++) {
    const given = kept.map(([key, { variable, accepts }]) => {
      return { key, variable, value: accepts[turn % accepts.length] };
    });
    const file = Object.fromEntries(given.map(({ key, value }) => [key, value]));
    const env = Object.fromEntries(given.map(({ variable, value }) => [variable, `${value}`]));
    const [fromFile, fromEnv] = [await show(file), await show({}, env)];

    const refusal = fromFile.detail ?? fromEnv.detail;
    if (refusal) return [...breaks, refusal];
    for (const { key, variable, value } of given) {
      const isTaken = (shown: Json) => [value, "(hidden)"].includes(shown[key]);
      breaks.push(...when(!isTaken(fromFile), `${key}: the file's ${value} is not read`));
      breaks.push(...when(!isTaken(fromEnv), `${key}: ${variable}=${value} is not read`));
    }
  }
  return breaks;
}

/** Every value that was taken must still be. */
function inputBreaks(was: Json, now: Json, at: string): string[] {
  const takers = variantsOf(now);
  const breaks = variantsOf(was).flatMap((variant) => {
    if (variant.enum) {
      const refused = variant.enum.filter((member: unknown) => !ajv.validate(now, member));
      return refused.map((member: unknown) => `${at}: refuses ${JSON.stringify(member)}`);
    }
    const candidates = takers.filter((taker) => fitsType(variant.type, taker.type));
    if (candidates.length === 0) return [`${at}: refuses ${variant.type ?? "some types"}`];
    return fewest(candidates.map((candidate) => inputVariantBreaks(variant, candidate, at)));
  });
  return [...breaks, ...defaultBreaks(was, now, at)];
}

function inputVariantBreaks(was: Json, now: Json, at: string): string[] {
  const tightened = Object.keys(now).filter(
    (keyword) => !COMPARED_APART.includes(keyword) && isTighter(keyword, was, now),
  );
  return [
    ...when(now.enum, `${at}: now limited to ${now.enum}`),
    ...tightened.map((keyword) => `${at}: ${keyword} is now ${JSON.stringify(now[keyword])}`),
    ...missing(now.required, was.required).map((field) => `${at} ${field}: now required`),
    ...eachKept(was.properties, now.properties, at, inputBreaks),
    ...PARTS.filter((part) => part in now && was[part] !== false).flatMap((part) => {
      const any = part === "propertyNames" ? { type: "string" } : {};
      return inputBreaks(was[part] ?? any, now[part], `${at} ${part}`);
    }),
  ];
}

/** Any other keyword, such as a pattern, counts as tighter if it differs at all. */
function isTighter(keyword: string, was: Json, now: Json): boolean {
  const limit = was[keyword];
  if (LOWER_LIMITS.includes(keyword)) {
    const floor = keyword === "minimum" ? was.exclusiveMinimum : /^min/.test(keyword) ? 0 : NaN;
    return !(now[keyword] <= (limit ?? floor));
  }
  if (UPPER_LIMITS.includes(keyword)) {
    return !(now[keyword] >= (limit ?? (keyword === "maximum" ? was.exclusiveMaximum : NaN)));
  }
  return !isDeepStrictEqual(limit, now[keyword]);
}

/** A default that is no longer stated may still hold, so only another value counts. */
function defaultBreaks(was: Json, now: Json, at: string): string[] {
  const areStated = was.default !== undefined && now.default !== undefined;
  const isChanged = areStated && !isDeepStrictEqual(was.default, now.default);
  return when(isChanged, `${at}: the default is now ${JSON.stringify(now.default)}`);
}

/**
 * Everything that was given must still be, in the same type. A new enum member is an addition, and
 * so is a new kind of object in a union that has an enum to tell its kinds apart.
 */
function outputBreaks(was: Json, now: Json, at: string): string[] {
  const before = variantsOf(was);
  if (before.some(({ type }) => !type)) return [];
  const after = before.reduce(rejoin, variantsOf(now));

  const lost = before.flatMap((variant) => {
    const candidates = after.filter(({ type }) => fitsType(type, variant.type));
    if (candidates.length === 0) return when(variant.type !== "null", `${at}: no ${variant.type}`);
    const members = candidates.every((each) => each.enum) ? variant.enum : [];
    const membersNow = candidates.flatMap((each) => each.enum);
    return [
      ...missing(members, membersNow).map((member) => `${at}: no ${JSON.stringify(member)}`),
      ...fewest(candidates.map((candidate) => outputVariantBreaks(variant, candidate, at))),
    ];
  });
  if (lost.length > 0) return lost;

  return after.flatMap((variant) => {
    const known = before.filter(({ type }) => fitsType(variant.type, type));
    if (known.length === 0) return [`${at}: may now be ${variant.type ?? "anything"}`];
    if (known.some((each) => isOtherKind(each, variant))) return [];
    return fewest(known.map((each) => outputVariantBreaks(each, variant, at)));
  });
}

function outputVariantBreaks(was: Json, now: Json, at: string): string[] {
  const optional = missing(was.required, now.required).filter((field) => now.properties?.[field]);
  return [
    ...when(was.format && now.format !== was.format, `${at}: no longer a ${was.format}`),
    ...optional.map((field) => `${at} ${field}: now optional`),
    ...eachKept(was.properties, now.properties, at, outputBreaks),
    ...["items", "additionalProperties"]
      .filter((part) => was[part])
      .flatMap((part) => outputBreaks(was[part], now[part] ?? {}, `${at} ${part}`)),
  ];
}

/** Where one object with an enum has become a union of its kinds, takes those as one again. */
function rejoin(variants: Json[], was: Json): Json[] {
  const parts = variants.filter(
    (variant) =>
      !isOtherKind(was, variant) &&
      sharedEnums(was, variant).some(([these, those]) => missing(these, those).length > 0),
  );
  if (parts.length < 2) return variants;

  const fields = [...new Set(parts.flatMap((part) => Object.keys(part.properties)))];
  const typesOf = (field: string) => parts.flatMap((part) => part.properties[field] ?? []);
  const whole = {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field, { anyOf: typesOf(field) }])),
    required: fields.filter((field) => parts.every((part) => part.required.includes(field))),
  };
  return [...missing(variants, parts), whole];
}

function isOtherKind(one: Json, other: Json): boolean {
  return sharedEnums(one, other).some(([these, those]) => !these.some((x) => those.includes(x)));
}

/** Each object's members, for every field that is an enum in both and required in the second. */
function sharedEnums(one: Json, other: Json): unknown[][][] {
  const membersOf = (variant: Json, field: string) =>
    variantsOf(variant.properties?.[field] ?? {}).flatMap((each) => each.enum ?? []);
  return (other.required ?? [])
    .map((field: string) => [membersOf(one, field), membersOf(other, field)])
    .filter((pair: unknown[][]) => pair.every((members) => members.length > 0));
}

/** The alternatives of a schema, each with one type at most, and with `const` as an `enum`. */
function variantsOf(schema: Json | boolean): Json[] {
  if (typeof schema === "boolean") return schema ? [{}] : [];
  const { anyOf, oneOf, ...own } = schema;
  const union: Json[] | undefined = anyOf ?? oneOf;
  if (union) return union.flatMap((each) => variantsOf({ ...own, ...each }));
  if (Array.isArray(own.type)) return own.type.flatMap((type) => variantsOf({ ...own, type }));
  const { const: only, ...rest } = own;
  return ["const" in own ? { ...rest, enum: [only] } : rest];
}

/** No type is any type. */
function fitsType(type: string | undefined, within: string | undefined): boolean {
  return !within || type === within || (type === "integer" && within === "number");
}

function eachKept(was: Json = {}, now: Json = {}, at: string, compare: Compare): string[] {
  return Object.keys(was).flatMap((key) => {
    const place = `${at} ${key}`.trim();
    return Object.hasOwn(now, key) ? compare(was[key], now[key], place) : [`${place}: removed`];
  });
}

/** A level that the release did not have counts as stricter. */
function isStricter(levels: string[], was: string, now: string): boolean {
  return !levels.slice(0, levels.indexOf(was) + 1).includes(now);
}

function missing<Item>(items: Item[] = [], from: Item[] = []): Item[] {
  return items.filter((item) => !from.includes(item));
}

/** The breaks of the alternative that is the closest match. */
function fewest(alternatives: string[][]): string[] {
  return alternatives.toSorted((a, b) => a.length - b.length)[0];
}

function when(condition: unknown, message: string): string[] {
  return condition ? [message] : [];
}
