import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { OPERATIONS } from "@/lib/host";
import { describeApi } from "@/lib/platform/operations/openapi";
import { findOperation, findProblem } from "../support/checked-fetch";

const document = describeApi(OPERATIONS);
const described = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.values(methods).map((operation) => ({ path, ...operation })),
);

test("every operation is described, with a parameter for each part of its path", () => {
  expect(described.map(({ operationId }) => operationId).sort()).toEqual(
    OPERATIONS.map(({ name }) => name).sort(),
  );
  for (const { path, parameters } of described) {
    const inPath = parameters.filter((parameter) => parameter.in === "path" && parameter.required);
    expect(inPath.map(({ name }) => `{${name}}`).sort()).toEqual(
      (path.match(/\{.*?\}/g) ?? []).sort(),
    );
  }
});

test("every schema in it is valid JSON Schema that stands alone", () => {
  const ajv = addFormats(new Ajv({ strict: false }));
  const schemas = described.flatMap(
    ({ parameters, requestBody, responses: { default: refusal, ...responses } }) => [
      ...parameters,
      ...[requestBody, ...Object.values(responses)].flatMap((part) =>
        Object.values(part?.content ?? {}),
      ),
    ],
  );

  expect(schemas.length).toBeGreaterThan(OPERATIONS.length);
  for (const { schema } of schemas) expect(() => ajv.compile(schema)).not.toThrow();
});

test("the check that the API tests put every answer through can fail", async () => {
  const getRoom = findOperation(document, "GET", "/api/rooms/design");
  const check = (body: object, status: number) =>
    findProblem(document, getRoom, Response.json(body, { status }));

  expect(await check({ name: "design" }, 200)).toContain("required property");
  expect(await check({}, 201)).toContain("no such answer");
  expect(await check({ detail: "No code" }, 404)).toContain("code");
});
