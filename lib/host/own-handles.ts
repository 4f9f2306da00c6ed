import * as z from "zod";
import { namesCaller } from "@/lib/platform/operations/fields";

type Reader = (value: unknown) => unknown[];

const readers = new WeakMap<z.ZodType, Reader | undefined>();

/** The text in every `handleField` of an input, at any depth. The input need not be valid. */
export function ownHandlesIn(schema: z.ZodType, input: unknown): string[] {
  if (!readers.has(schema)) readers.set(schema, readerFor(schema));
  const values = readers.get(schema)?.(input) ?? [];
  return values.flatMap((value) => (typeof value === "string" && value.trim()) || []);
}

export function holdsOwnHandle(schema: z.ZodType | undefined): boolean {
  return schema !== undefined && ownHandlesIn(schema, "name").length > 0;
}

/** Undefined for a schema with no such field, so that a call walks only the parts that have one. */
function readerFor(schema: z.core.$ZodType): Reader | undefined {
  if (namesCaller(schema)) return (value) => [value];
  if (schema instanceof z.ZodArray) return everyValue(readerFor(schema.element));
  if (schema instanceof z.ZodRecord) return everyValue(readerFor(schema.valueType));
  if (schema instanceof z.ZodUnion) return together(schema.options.map(readerFor));
  if (schema instanceof z.ZodPipe) return together([schema.in, schema.out].map(readerFor));
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries<z.ZodType>(schema.shape);
    return together(fields.map(([name, field]) => inField(name, readerFor(field))));
  }
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType && readerFor(innerType);
}

function everyValue(read: Reader | undefined): Reader | undefined {
  return read && ((value) => Object.values(value ?? {}).flatMap(read));
}

function inField(name: string, read: Reader | undefined): Reader | undefined {
  return read && ((value) => read((value as Record<string, unknown> | undefined)?.[name]));
}

function together(all: readonly (Reader | undefined)[]): Reader | undefined {
  const some = all.filter((read) => read !== undefined);
  return some.length > 0 ? (value) => some.flatMap((read) => read(value)) : undefined;
}
