import { type JsonSchema, toJsonSchema } from "@/lib/platform/operations/json-schema";
import type { Tool } from "./tool";

export type InputSchema = JsonSchema & { type: "object"; properties: Record<string, JsonSchema> };

/**
 * A tool's input in the small part of JSON Schema that every client takes: one plain type to a
 * field, and no unions or references. Limits are left out to save tokens; zod still holds to them.
 */
export function inputSchemaOf(tool: Tool): InputSchema {
  return {
    properties: {},
    ...simplify(toJsonSchema(tool.input, "input")),
    type: "object",
  } as InputSchema;
}

function simplify(schema: JsonSchema): JsonSchema {
  const {
    type,
    enum: choices,
    items,
    properties,
    required,
    additionalProperties,
    description,
  } = {
    ...schema.anyOf?.find((branch) => branch.type !== "null"),
    ...schema,
  };
  const fields = Object.entries((properties ?? {}) as Record<string, JsonSchema>);
  return {
    type: [type].flat().find((name) => name !== "null"),
    ...(description && { description }),
    ...(choices && { enum: choices }),
    ...(items && { items: simplify(items as JsonSchema) }),
    ...(properties && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, simplify(field)])),
    }),
    ...(required?.length && { required }),
    ...(typeof additionalProperties === "object" && {
      additionalProperties: simplify(additionalProperties),
    }),
  };
}

/** Undoes what clients do to arguments: JSON sent as a string, and null or "" for "not given". */
export function reviveInput(value: unknown, schema: JsonSchema): unknown {
  const parsed = typeof value === "string" && schema.type !== "string" ? tryJson(value) : value;
  if (!schema.properties || typeof parsed !== "object" || !parsed || Array.isArray(parsed)) {
    return parsed;
  }
  const properties = new Map(Object.entries(schema.properties as Record<string, JsonSchema>));
  const given = Object.entries(parsed).filter(
    ([name, field]) => field !== null && (field !== "" || schema.required?.includes(name)),
  );
  return Object.fromEntries(
    given.map(([name, field]) => [
      name,
      reviveInput(field, properties.get(name) ?? { type: "string" }),
    ]),
  );
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
