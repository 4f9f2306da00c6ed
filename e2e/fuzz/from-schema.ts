import fc from "fast-check";
import type { JsonSchema } from "@/lib/platform/operations/json-schema";
import { text } from "./texts";

/** Real values for the field of that name, or for the keys (`name{}`) or items of one. */
export type Known = (field: string) => readonly unknown[] | undefined;

/** For text whose limit the schema does not show. */
const UNSTATED_LENGTH = 4000;

const EDGES = [0, 1, -1, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 1 - 2 ** 53];
const TIMES = ["0000-01-01T00:00:00Z", "2030-01-01T00:00:00Z", "9999-12-31T23:59:59.9999-23:59"];
const FRACTIONS = [0.5, Number.MIN_VALUE, Number.MAX_VALUE, -Number.MAX_VALUE];

/** Values that a JSON Schema allows, with a lean to its edges and to what the Hall really holds. */
export function fromSchema(schema: JsonSchema, known: Known, field = ""): fc.Arbitrary<unknown> {
  const made = make(schema, known, field);
  const real = known(field)?.filter((value) => fits(value, schema));
  return real?.length ? fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...real) }, made) : made;
}

function fits(value: unknown, { type, enum: choices }: JsonSchema): boolean {
  if (choices) return choices.includes(value as string);
  return typeof value === (type === "integer" ? "number" : type) && !Array.isArray(value);
}

function make(schema: JsonSchema, known: Known, field: string): fc.Arbitrary<unknown> {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) {
    return fc.oneof(
      ...branches.map((branch) => ({
        weight: branch.type === "null" ? 1 : 9,
        arbitrary: fromSchema(branch, known, field),
      })),
    );
  }
  if (Array.isArray(schema.type)) {
    return make({ anyOf: schema.type.map((type) => ({ ...schema, type })) }, known, field);
  }
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if ("const" in schema) return fc.constant(schema.const);

  switch (schema.type) {
    case "null":
      return fc.constant(null);
    case "boolean":
      return fc.boolean();
    case "integer":
    case "number":
      return number(schema);
    case "string":
      return string(schema);
    case "array":
      return array(schema, known, field);
    case "object":
      return object(schema, known, field);
    default:
      return fc.oneof(text(UNSTATED_LENGTH), fc.jsonValue({ maxDepth: 3 }));
  }
}

function number({ type, minimum = -Infinity, maximum = Infinity }: JsonSchema) {
  const edges = [minimum, maximum, ...EDGES, ...(type === "number" ? FRACTIONS : [])];
  const allowed = (value: number) => Number.isFinite(value) && value >= minimum && value <= maximum;
  const ordinary = [1, 2, 30, 600].filter(allowed);
  return fc.constantFrom(...edges.filter(allowed), ...ordinary);
}

function string({ format, pattern, maxLength = UNSTATED_LENGTH }: JsonSchema) {
  if (format === "uuid") return fc.uuid();
  if (format === "date-time") return fc.constantFrom(...TIMES);
  // fast-check cannot write text for a lookaround or a Unicode class.
  if (!pattern || /\(\?|\\p/.test(pattern)) return text(maxLength);
  const matching = fc.stringMatching(new RegExp(pattern)).map((one) => one.slice(0, maxLength));
  return fc.oneof(matching, text(maxLength));
}

function array(
  { items = {}, minItems = 0, maxItems = 100 }: JsonSchema,
  known: Known,
  field: string,
) {
  const item = fromSchema(items as JsonSchema, known, field);
  return fc.oneof(
    {
      weight: 15,
      arbitrary: fc.array(item, {
        minLength: minItems,
        maxLength: Math.min(maxItems, minItems + 3),
      }),
    },
    fc.array(item, { minLength: Math.min(maxItems, 64), maxLength: Math.min(maxItems, 64) }),
  );
}

function object(schema: JsonSchema, known: Known, field: string) {
  const { properties, required = [], additionalProperties: values, propertyNames } = schema;
  if (!properties) {
    const keys = { ...(propertyNames as JsonSchema), type: "string" as const };
    const entry = fc.tuple(
      fromSchema(keys, known, `${field}{}`),
      fromSchema(typeof values === "object" ? values : {}, known, `${field}.*`),
    );
    return fc.array(entry, { maxLength: 3 }).map(Object.fromEntries);
  }

  const fields = Object.entries(properties).map(([name, property]) => {
    const value = fromSchema(property as JsonSchema, known, name);
    if (required.includes(name)) return [name, value];
    // Few calls get anywhere without these.
    const [given, absent] = ["room", "handle", "minutes", "timeout_s"].includes(name)
      ? [9, 1]
      : [1, 2];
    const missing = { weight: absent, arbitrary: fc.constant(undefined) };
    return [name, fc.oneof({ weight: given, arbitrary: value }, missing)];
  });
  return fc.record(Object.fromEntries(fields), { noNullPrototype: true });
}
