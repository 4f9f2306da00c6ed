import * as z from "zod";
import { errorBodySchema } from "@/lib/platform/errors/error-body";
import { version } from "@/package.json";
import { ARCHIVE_TYPE, type Operation } from "./define";
import { type JsonSchema, toJsonSchema } from "./json-schema";
import { pathFieldsOf } from "./path";

type Content = Record<string, { schema: JsonSchema }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required: boolean;
  description?: string;
  schema: JsonSchema;
}

export interface DescribedOperation {
  operationId: string;
  summary: string;
  tags: [string];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
  security: Record<string, string[]>[];
  "x-access": Operation["access"];
}

export type OpenApiDocument = {
  openapi: string;
  info: { title: string; version: string; description: string };
  paths: Record<string, Record<string, DescribedOperation>>;
  components: { schemas: Record<string, JsonSchema>; securitySchemes: Record<string, object> };
};

const INTRODUCTION = [
  "Every error is `{detail, code}`.",
  "Any call may carry `X-Agent-Id`, `X-Agent-Root`, `X-Agent-Caller-Root` and `X-Agent-Host` (URL-encoded) to say who is working where.",
  "`X-Seat-Key` opens a seat's private data, and `Idempotency-Key` makes posting a message safe to retry.",
].join(" ");

/** The first that matches a path names its group. */
const TAGS: readonly (readonly [string, RegExp])[] = [
  ["Access", /^\/api\/(login|tokens)/],
  ["Alliances", /^\/api\/alliances/],
  ["Stellar", /^\/api\/stellar|\/anchor/],
  ["Streams", /stream$/],
  ["Memory", /\/(memory|reindex)/],
  ["Graph", /\/graph/],
  ["Model", /\/model/],
  ["Plan", /\/plan/],
  ["Negotiation", /sessions|negotiation|\/l9\//],
  ["Inbox", /\/(inbox|questions|digest)/],
  ["Messages", /\/(messages|sources)/],
  ["Presence", /\/(presences|missions|agents|agent-context)/],
  ["Rooms", /\/rooms/],
];

const SECURITY_SCHEMES = {
  token: {
    type: "http",
    scheme: "bearer",
    description: "From `mycelium token create`. A Hall on loopback asks for none by default.",
  },
  login: {
    type: "apiKey",
    in: "cookie",
    name: "mycelium_login",
    description: "Set by `POST /api/login`. Where `x-access` is guest, a seat's cookie will do.",
  },
};

const ARCHIVE: Content = { [ARCHIVE_TYPE]: { schema: { type: "string", format: "binary" } } };

const REFUSAL = {
  description: "A refusal, with its cause and the next step.",
  content: { "application/json": { schema: { $ref: "#/components/schemas/Error" } } },
};

export function describeApi(operations: readonly Operation[]): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const operation of operations) {
    const methods = (paths[operation.path.replace("*}", "}")] ??= {});
    methods[operation.method.toLowerCase()] = describeOperation(operation);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Mycelium Hall", version, description: INTRODUCTION },
    paths,
    components: {
      schemas: { Error: toJsonSchema(errorBodySchema, "output") },
      securitySchemes: SECURITY_SCHEMES,
    },
  };
}

function describeOperation(operation: Operation): DescribedOperation {
  return {
    operationId: operation.name,
    summary: operation.description,
    tags: [TAGS.find(([, pattern]) => pattern.test(operation.path))?.[0] ?? "Hall"],
    ...describeInput(operation),
    responses: { ...describeOutput(operation), default: REFUSAL },
    security: operation.access === "open" ? [] : [{ token: [] }, { login: [] }],
    "x-access": operation.access,
  };
}

function describeInput(
  operation: Operation,
): Pick<DescribedOperation, "parameters" | "requestBody"> {
  const { properties = {}, required = [] } = toJsonSchema(operation.input, "input");
  const inPath = pathFieldsOf(operation.path);
  const hasBody = operation.method !== "GET" && operation.method !== "DELETE" && !operation.archive;
  const fields = Object.entries(properties as Record<string, JsonSchema>);
  const inBody = fields.filter(([name]) => hasBody && !inPath.includes(name));

  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([name, { description, ...schema }]): Parameter => {
      const place = inPath.includes(name) ? "path" : "query";
      return { name, in: place, required: required.includes(name), description, schema };
    });
  if (operation.asText) {
    const schema: JsonSchema = { type: "string", enum: ["json", "text"] };
    parameters.push({ name: "format", in: "query", required: false, schema });
  }
  if (operation.archive === "upload") {
    return { parameters, requestBody: { required: true, content: ARCHIVE } };
  }
  if (inBody.length === 0 && !operation.signedBody) return { parameters };

  const needed = required.filter((name) => !inPath.includes(name));
  const schema: JsonSchema = {
    type: "object",
    properties: Object.fromEntries(inBody),
    required: needed,
  };
  return {
    parameters,
    requestBody: { required: needed.length > 0, content: { "application/json": { schema } } },
  };
}

function describeOutput({
  output,
  status: given,
  streams,
  asText,
  archive,
}: Operation): DescribedOperation["responses"] {
  const status = given ?? 200;
  const empty = { 204: { description: "Done, with nothing to return." } };
  if (output instanceof z.ZodVoid) return empty;
  if (archive === "download")
    return { [status]: { description: "The archive.", content: ARCHIVE } };

  const schema = toJsonSchema(output, "output");
  if (streams) {
    const description = "Server-sent events. The schema is that of each event's data.";
    return { [status]: { description, content: { "text/event-stream": { schema } } } };
  }
  const content: Content = { "application/json": { schema } };
  if (asText) content["text/plain"] = { schema: { type: "string" } };
  return {
    [status]: { description: "The result.", content },
    ...(output instanceof z.ZodOptional && empty),
  };
}
