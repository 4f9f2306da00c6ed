import type { Operation } from "@/lib/platform/operations/define";
import { type JsonSchema, toJsonSchema } from "@/lib/platform/operations/json-schema";

type Samples = Record<string, unknown>;

/**
 * An input made from an operation's schema: its required fields, and the field at `also`, a path
 * such as `items.created_by`. `samples` gives values, by a field's whole path or by its name.
 */
export function sampleInput(operation: Operation, samples: Samples, also = ""): Samples {
  const build = (schema: JsonSchema, path: string): unknown => {
    const given = samples[path] ?? samples[path.split(".").at(-1)!];
    if (given !== undefined) return given;

    const plain = firstChoice(schema);
    if (plain.type === "array") {
      return Array.from({ length: plain.minItems || 1 }, () =>
        build(plain.items as JsonSchema, path),
      );
    }
    if (plain.type !== "object") return sampleValue(plain);
    const wanted = fieldsOf(plain, path).filter(
      ({ name, at }) => plain.required?.includes(name) || `${also}.`.startsWith(`${at}.`),
    );
    return Object.fromEntries(wanted.map(({ name, field, at }) => [name, build(field, at)]));
  };
  return build(schemaOf(operation), "") as Samples;
}

/** The path of every field of an operation's input that takes text. */
export function textFields(operation: Operation): string[] {
  const walk = (schema: JsonSchema, path: string): string[] => {
    const plain = firstChoice(schema);
    if (plain.type === "array") return walk(plain.items as JsonSchema, path);
    if (plain.type === "string") return plain.enum || plain.const ? [] : [path];
    return fieldsOf(plain, path).flatMap(({ field, at }) => walk(field, at));
  };
  return walk(schemaOf(operation), "");
}

const schemas = new Map<Operation, JsonSchema>();

function schemaOf(operation: Operation): JsonSchema {
  if (!schemas.has(operation)) schemas.set(operation, toJsonSchema(operation.input, "input"));
  return schemas.get(operation)!;
}

function firstChoice(schema: JsonSchema = {}): JsonSchema {
  const choice = (schema.anyOf ?? schema.oneOf)?.[0];
  if (choice) return firstChoice(choice);
  return Array.isArray(schema.type) ? { ...schema, type: schema.type[0] } : schema;
}

function fieldsOf({ properties = {} }: JsonSchema, path: string) {
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, field]) => ({
    name,
    field,
    at: path ? `${path}.${name}` : name,
  }));
}

function sampleValue(schema: JsonSchema): unknown {
  if (schema.const !== undefined || schema.enum) return schema.const ?? schema.enum![0];
  if (schema.type === "boolean") return false;
  if (schema.type === "integer" || schema.type === "number") return schema.minimum ?? 1;
  return schema.format === "uuid" ? "00000000-0000-4000-8000-000000000000" : "sample";
}
