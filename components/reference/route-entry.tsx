import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import type { JsonSchema } from "@/lib/platform/operations/json-schema";
import type { DescribedOperation } from "@/lib/platform/operations/openapi";
import { SchemaFields } from "./schema-fields";

interface Props {
  readonly method: string;
  readonly path: string;
  readonly operation: DescribedOperation;
}

export function RouteEntry({ method, path, operation }: Props): ReactNode {
  // All the routes' fields together are thousands of rows.
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details id={operation.operationId} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary className="grid list-none grid-cols-[3.6rem_minmax(0,1fr)] gap-x-2 rounded-2xl px-4 py-3">
        <span className="font-mono text-xs leading-5 font-semibold text-accent">
          {method.toUpperCase()}
        </span>
        <span className="font-mono text-sm">
          {path} {operation["x-access"] === "owner" && <Badge>owner</Badge>}
        </span>
        <span className="col-start-2 text-sm text-faint">{operation.summary}</span>
      </summary>
      {isOpen && (
        <div className="grid grid-cols-1 gap-4 px-4 pb-4 sm:pl-[5.1rem]">
          {partsOf(operation).map(({ heading, schema }) => (
            <div key={heading}>
              <h3 className="eyebrow mb-1.5 text-faint">{heading}</h3>
              {schema && <SchemaFields schema={schema} />}
            </div>
          ))}
        </div>
      )}
    </details>
  );
}

function partsOf({
  parameters,
  requestBody,
  responses,
}: DescribedOperation): { heading: string; schema?: JsonSchema }[] {
  const inUrl: JsonSchema = {
    properties: Object.fromEntries(
      parameters.map(({ name, description, schema }) => [name, { ...schema, description }]),
    ),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  const body = requestBody?.content["application/json"]?.schema;
  const answers = Object.entries(responses).filter(([status]) => status !== "default");
  return [
    ...(parameters.length > 0 ? [{ heading: "In the URL", schema: inUrl }] : []),
    ...(body ? [{ heading: "Body", schema: body }] : []),
    ...answers.map(([status, { content = {} }]) => {
      const schema = Object.values(content)[0]?.schema;
      return {
        heading: `Answers ${status}${schema?.type === "array" ? ", a list of" : ""}`,
        schema,
      };
    }),
  ];
}
