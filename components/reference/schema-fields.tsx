import type { ReactNode } from "react";
import type { JsonSchema } from "@/lib/platform/operations/json-schema";

/** The fields of an object, of a list's items, or of each shape that a union may take. */
export function SchemaFields({ schema }: { schema: JsonSchema }): ReactNode {
  return shapesOf(schema).map(({ properties = {}, required = [] }, index) => (
    <div key={index}>
      {index > 0 && <p className="my-1.5 text-xs text-faint italic">or</p>}
      <ul className="grid grid-cols-1 gap-1 border-l border-line pl-3 text-sm">
        {Object.entries(properties as Record<string, JsonSchema>).map(([name, field]) => (
          <li key={name}>
            <code className="font-mono text-xs font-semibold">
              {name}
              {!required.includes(name) && "?"}
            </code>{" "}
            <span className="font-mono text-xs text-accent">{typeOf(field)}</span>{" "}
            <span className="text-soft">
              {field.description ?? field.anyOf?.[0]?.description}
              {field.default !== undefined && ` Default: ${JSON.stringify(field.default)}.`}
            </span>
            <SchemaFields schema={field} />
          </li>
        ))}
      </ul>
    </div>
  ));
}

function shapesOf(schema: JsonSchema): JsonSchema[] {
  if (schema.properties) return [schema];
  const inner = schema.anyOf ?? schema.oneOf ?? (schema.items ? [schema.items as JsonSchema] : []);
  return inner.flatMap(shapesOf);
}

function typeOf(schema: JsonSchema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return [...new Set(choices.map(typeOf))].join(" | ");
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return `[${typeOf((schema.items ?? {}) as JsonSchema)}]`;
  if (!schema.properties && typeof schema.additionalProperties === "object") {
    return `{name: ${typeOf(schema.additionalProperties)}}`;
  }
  return schema.format ?? [schema.type ?? "any"].flat().join(" | ");
}
