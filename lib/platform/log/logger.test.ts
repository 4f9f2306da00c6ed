import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { settingsSchema } from "@/lib/platform/config/settings";
import { createLogger } from "./logger";

function open(settings = {}, isTTY = false) {
  const written = { stdout: "", stderr: "" };
  const logger = createLogger(
    { isTTY, write: (text) => (written.stdout += text) },
    { isTTY, write: (text) => (written.stderr += text) },
  );
  logger.configure(settingsSchema.parse(settings));
  return { logger, written };
}

function thrownBy(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}

test("writes JSON lines off a terminal, with warnings on the other stream", () => {
  const { logger, written } = open();

  logger.info("Ready.", { rooms: 2 });
  logger.warn("Slow.");

  expect(JSON.parse(written.stdout)).toMatchObject({ level: "info", msg: "Ready.", rooms: 2 });
  expect(JSON.parse(written.stderr)).toMatchObject({ level: "warn", time: expect.any(String) });
});

test.each([
  ["on a terminal", {}, true],
  ["when asked", { log: { format: "text" } }, false],
])("writes text that cannot drive a terminal %s", (_when, settings, isTTY) => {
  const { logger, written } = open(settings, isTTY);

  logger.warn("\x1b[2Jodd \x07.md is not indexed.", { room: "shop" });

  expect(written.stderr).toBe("Warning: odd \uFFFD.md is not indexed. room=shop\n");
});

test("does no work for a level that is off, but always announces", () => {
  const { logger, written } = open({ log: { level: "error" } });
  const fields = vi.fn(() => ({}));

  logger.debug("call", fields);
  logger.info("Ready.");
  logger.warn("Slow.");
  logger.announce("Up.");

  expect(fields).not.toHaveBeenCalled();
  expect(JSON.parse(written.stdout + written.stderr).msg).toBe("Up.");
});

test.each([
  ["p@ss/word-1", "The server refused p@ss/word-1."],
  ["p%40ss%2Fword-1", "Tried p%40ss%2Fword-1."],
  ["sk-model-key", "Bad key sk-model-key"],
  ["other-pass", "postgres://me:other-pass@db/hall is down"],
  ["0123456789abcdef", "GET /join/0123456789abcdef and /api/invites/0123456789abcdef"],
  ["a".repeat(32), `seat_${"a".repeat(32)} myc_${"a".repeat(32)}`],
  ["opaque-credential", "Authorization: Bearer opaque-credential"],
  ["crumbs", "cookie: a=b; c=crumbs"],
  ["sesame", "/login#token=sesame"],
  [`S${"A".repeat(55)}`, `Signing with S${"A".repeat(55)}`],
])("hides %s in a message, a field and a cause", (secret, text) => {
  const { logger, written } = open({
    database: { url: "postgres://hall:p%40ss%2Fword-1@db/hall" },
    llm: { api_key: "sk-model-key" },
  });

  logger.warn(text, { text });
  logger.error("It failed.", new Error("Outer", { cause: new Error(text) }));

  expect(written.stderr).not.toContain(secret);
  expect(written.stderr.match(/\(hidden\)/g)?.length).toBeGreaterThanOrEqual(3);
});

test("keeps what a user wrote out of the errors that quote it", () => {
  const hostile = fc.string({ unit: fc.constantFrom(..."\"'`\n {}x") });
  const property = fc.property(hostile, (before) => {
    const { logger, written } = open();
    const text = `${before}PRIVATE\n    at PRIVATE:1:1`;
    const causes = [
      thrownBy(() => JSON.parse(`x${text}`)),
      thrownBy(() => parse(`a: b: ${text}`)),
      thrownBy(() => z.strictObject({}).parse({ [text]: 1 })),
      thrownBy(() => Buffer.alloc(`PRIVATE${before}` as never)),
      Object.assign(new Error(text), { severity: "ERROR", code: "23514", detail: text }),
      new AggregateError([new Error(`No key "${text}"`)]),
      text,
    ];
    for (const cause of causes) logger.error("It failed.", new Error("Outer", { cause }));

    expect(written.stderr).not.toContain("PRIVATE");
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("says enough of a fault to find it", () => {
  const { logger, written } = open();
  const full = { severity: "ERROR", code: "53100" };

  logger.error(
    "It failed.",
    new TypeError("x is not a function", { cause: { ...full, message: "No space" } }),
  );

  expect(JSON.parse(written.stderr).error).toMatchObject({
    type: "TypeError",
    message: "x is not a function",
    stack: expect.arrayContaining([expect.stringContaining("logger.test.ts")]),
    cause: { code: "53100", message: "No space" },
  });
});
