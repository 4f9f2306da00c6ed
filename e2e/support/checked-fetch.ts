import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";
import type { DescribedOperation, OpenApiDocument } from "@/lib/platform/operations/openapi";

const ajv = addFormats(new Ajv({ strict: false }));
let published: OpenApiDocument | undefined;

/** `fetch`, which also fails the test if the answer is not one that the OpenAPI document allows. */
export async function checkedFetch(url: string, init: RequestInit = {}): Promise<Response> {
  const { origin, pathname } = new URL(url);
  if (!pathname.startsWith("/api/")) return fetch(url, init);

  const document = (published ??= await readDocument(origin, new Headers(init.headers)));
  const response = await fetch(url, init);
  const method = init.method ?? "GET";
  const problem = await findProblem(document, findOperation(document, method, pathname), response);
  if (problem) throw new Error(`${method} ${pathname} (${response.status}): ${problem}`);
  return response;
}

/** Where the Hall asks for tokens, a file's first call must carry one. */
async function readDocument(origin: string, sent: Headers): Promise<OpenApiDocument> {
  const authorization = sent.get("authorization");
  const response = await fetch(`${origin}/api/openapi.json`, {
    headers: authorization ? { authorization } : {},
  });
  if (response.ok) return response.json();
  throw new Error(`The OpenAPI document was refused: ${await response.text()}`);
}

export async function findProblem(
  document: OpenApiDocument,
  operation: DescribedOperation | undefined,
  response: Response,
): Promise<string | undefined> {
  const refusal = { "application/json": { schema: document.components.schemas.Error } };
  const described = response.ok ? operation?.responses[response.status] : { content: refusal };
  if (!described) return "the document has no such answer";
  if (response.status === 204) return undefined;

  const [type] = (response.headers.get("content-type") ?? "").split(";");
  const schema = described.content?.[type as keyof typeof refusal]?.schema;
  if (!schema) return `the document has no answer of type "${type}"`;
  if (type !== "application/json") return undefined;
  return ajv.validate(schema, await response.clone().json()) ? undefined : ajv.errorsText();
}

/** A parameter may span segments, as a memory's key does, so the most literal path wins. */
export function findOperation(document: OpenApiDocument, method: string, pathname: string) {
  const literalLength = (template: string) => template.replace(/\{\w+\}/g, "").length;
  const patternOf = (template: string) =>
    new RegExp(`^${template.replace("{key}", ".+").replace(/\{\w+\}/g, "[^/]+")}/?$`);
  return Object.keys(document.paths)
    .filter((template) => patternOf(template).test(pathname))
    .sort((a, b) => literalLength(b) - literalLength(a))
    .map((template) => document.paths[template][method.toLowerCase()])
    .find(Boolean);
}
