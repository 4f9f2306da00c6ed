// The comparison with a release can fail: each case goes from real schemas or help to its verdict.
import { Argument, Command, Option } from "commander";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { commandLineOf } from "@/scripts/lib/release/outside.mjs";
import { commandOf, routesOf, toolsOf } from "@/scripts/lib/release/read-interface.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { commandBreaks, routeBreaks, settingBreaks, toolBreaks } from "../released/find-breaks";
import { Shell } from "../support/cli";

const [text, number, int, object] = [z.string(), z.number(), z.int(), z.object];
const json = (schema: object) => ({ content: { "application/json": { schema } } });
const kind = (type: string, shape = {}) => object({ type: z.literal(type), ...shape });

/** `verdict` is a part of the one break that is expected, or null for none. */
function expectVerdict(breaks: string[], verdict: string | null) {
  expect(breaks).toEqual(verdict === null ? [] : [expect.stringContaining(verdict)]);
}

function route(operation: object, { method = "post", components = {} } = {}) {
  const securitySchemes = {
    token: { type: "http", scheme: "bearer" },
    login: { type: "apiKey", in: "cookie", name: "login" },
  };
  const usual = {
    operationId: "add_note",
    "x-access": "member",
    security: [{ token: [] }, { login: [] }],
    responses: { 200: json({}) },
  };
  const paths = { "/notes": { [method]: { ...usual, ...operation } } };
  return routesOf({ paths, components: { securitySchemes, ...components } });
}

describe("an input", () => {
  const schemaOf = (field: z.ZodType) => z.toJSONSchema(object({ field }), { io: "input" });
  const asBody = (field: z.ZodType) => route({ requestBody: json(schemaOf(field)) });
  const asTool = (field: z.ZodType) => toolsOf([{ name: "note", inputSchema: schemaOf(field) }]);

  test.each([
    ["a field removed", object({ a: text }), object({}), "field a: removed"],
    ["a field named as prose is", object({ title: text }), object({}), "title: removed"],
    ["a field required", text.optional(), text, "field: now required"],
    ["a new required field", object({}), object({ a: text }), "a: now required"],
    ["an enum member removed", z.enum(["a", "b"]), z.enum(["a"]), 'refuses "b"'],
    ["text made an enum", text, z.enum(["a"]), "limited to a"],
    ["a shorter text", text.max(9), text.max(8), "maxLength is now 8"],
    ["a first limit", text, text.min(1), "minLength is now 1"],
    ["a lower maximum", number.max(9), number.max(8), "maximum is now 8"],
    ["a limit made exclusive", number.min(0), number.positive(), "exclusiveMinimum"],
    ["fewer items", z.array(text), z.array(text).max(3), "maxItems"],
    ["a pattern", text, text.regex(/a/), "pattern"],
    ["a step", number, number.multipleOf(5), "multipleOf"],
    ["another type", text, number, "refuses string"],
    ["no fractions", number, int, "refuses number"],
    ["no null", text.nullable(), text, "refuses null"],
    ["anything made one type", z.unknown(), text, "refuses some types"],
    ["a union's kind removed", z.union([kind("a"), kind("b")]), kind("a"), 'refuses "b"'],
    ["narrower items", z.array(text), z.array(text.max(1)), "items: maxLength"],
    ["narrower keys", z.record(text, int), z.record(text.max(1), int), "propertyNames"],
    ["narrower values", z.record(text, number), z.record(text, int), "refuses number"],
    ["unknown fields refused", object({}), z.strictObject({}), "additionalProperties"],
    ["another default", int.default(1), int.default(2), "default is now 2"],
    ["a new optional field", z.strictObject({}), z.strictObject({ a: text.optional() }), null],
    ["a field made optional and nullable", text, text.nullish(), null],
    ["a new enum member", z.enum(["a"]), z.enum(["a", "b"]), null],
    ["an enum made text", z.enum(["a"]), text, null],
    ["wider limits", int.positive().max(5), number.min(0).max(6), null],
    ["a new kind in a union", kind("a"), z.union([kind("b"), kind("a")]), null],
    ["other prose", text.describe("Long"), text.describe("Short"), null],
  ])("with %s", (_, was, now, verdict) => {
    expectVerdict(routeBreaks(asBody(was), asBody(now)), verdict);
    expectVerdict(toolBreaks(asTool(was), asTool(now)), verdict);
  });
});

describe("an output", () => {
  const answering = (field: z.ZodType) =>
    route({ responses: { 200: json(z.toJSONSchema(object({ field }))) } });
  const [a, b] = [kind("a", { id: text }), kind("b", { id: text })];
  const either = a.extend({ type: z.enum(["a", "b"]), room: text.optional() });
  const inRoom = a.extend({ room: text });

  test.each([
    ["a field removed", object({ a: text }), object({}), "field a: removed"],
    ["an optional field removed", object({ a: text.optional() }), object({}), "a: removed"],
    ["a field made optional", text, text.optional(), "field: now optional"],
    ["a field made nullable", text, text.nullable(), "may now be null"],
    ["an object made nullable", a, a.nullable(), "may now be null"],
    ["another type", text, number, "no string"],
    ["a second type", text, z.union([text, number]), "may now be number"],
    ["fractions", int, number, "no integer"],
    ["a time made any text", z.iso.datetime(), text, "no longer a date-time"],
    ["an enum member renamed", z.enum(["a", "b"]), z.enum(["a", "c"]), 'no "b"'],
    ["retyped items", z.array(text), z.array(int), "items: no string"],
    ["retyped values", z.record(text, text), z.record(text, int), "no string"],
    ["a union's kind removed", z.union([a, b]), a, 'no "b"'],
    ["a field gone from one kind", z.union([a, b]), z.union([a, kind("b")]), "field"],
    ["a shape that nothing tells apart", a, z.union([a, kind("a")]), "id: removed"],
    ["a field lost as its kinds are spelt out", either, z.union([inRoom, kind("b")]), "optional"],
    ["a new field", object({}), object({ a: text.nullish() }), null],
    ["a new enum member", z.enum(["a"]), z.enum(["a", "b"]), null],
    ["a new kind in a union", z.union([a, b]), z.union([kind("c"), b, a]), null],
    ["two kinds merged", z.union([a, b]), either, null],
    ["its kinds spelt out", either, z.union([inRoom, b, kind("c")]), null],
    ["a field that is now always there", text.nullish(), text, null],
    ["whole numbers only", number, int, null],
  ])("with %s", (_, was, now, verdict) => {
    expectVerdict(routeBreaks(answering(was), answering(now)), verdict);
  });

  test("behind a reference is compared too", () => {
    const responses = { default: json({ $ref: "#/components/schemas/Error" }) };
    const failing = (error: z.ZodType) =>
      route({ responses }, { components: { schemas: { Error: z.toJSONSchema(error) } } });

    expectVerdict(routeBreaks(failing(object({ code: text })), failing(object({}))), "code");
  });
});

describe("a route", () => {
  const limit = { name: "limit", in: "query", schema: { type: "integer" } };
  const asking = (...parameters: object[]) => route({ parameters });
  const ok = { 200: json({}) };

  test.each([
    ["another method", route({}), route({}, { method: "put" }), "POST /notes: removed"],
    ["another name", route({}), route({ operationId: "post_note" }), "post_note"],
    ["stricter access", route({}), route({ "x-access": "owner" }), "access is now owner"],
    ["an unknown access", route({}), route({ "x-access": "admin" }), "access is now admin"],
    ["no cookie", route({}), route({ security: [{ token: [] }] }), "cookie login"],
    ["credentials", route({ security: [] }), route({}), "now asks for credentials"],
    ["a status gone", route({ responses: { ...ok, 204: {} } }), route({}), "204: removed"],
    ["a new status", route({}), route({ responses: { ...ok, 202: {} } }), "may now answer 202"],
    ["a media type gone", route({}), route({ responses: { 200: {} } }), "json: removed"],
    ["a parameter removed", asking(limit), asking(), "query.limit: removed"],
    ["a parameter moved", asking(limit), asking({ ...limit, in: "header" }), "removed"],
    ["a parameter required", asking(limit), asking({ ...limit, required: true }), "required"],
    ["a body required", route({}), route({ requestBody: { required: true } }), "a body"],
    ["laxer access", route({}), route({ "x-access": "open", security: [] }), null],
    ["a new parameter", asking(), asking(limit), null],
    ["other prose", route({ summary: "Adds" }), route({ summary: "Writes", tags: ["A"] }), null],
  ])("with %s", (_, was, now, verdict) => expectVerdict(routeBreaks(was, now), verdict));
});

describe("a tool", () => {
  const tool = (more = {}) => toolsOf([{ name: "note", inputSchema: {}, ...more }]);
  const reading = tool({ annotations: { readOnlyHint: true } });

  test.each([
    ["another name", tool(), tool({ name: "notes" }), "note: removed"],
    ["a hint that it writes", reading, tool(), "overwrites"],
    ["a hint that it only reads", tool(), reading, null],
    ["other prose", tool({ description: "Long" }), tool({ description: "Short" }), null],
  ])("with %s", (_, was, now, verdict) => expectVerdict(toolBreaks(was, now), verdict));
});

describe("a command", () => {
  const LONG = "words enough that the help wraps this line before it comes to the choices";
  const arg = (name: string) => new Argument(name, LONG);
  const flag = (flags: string) => new Option(flags, LONG);
  const mode = (...choices: string[]) => flag("--mode <mode>").choices(choices);

  function command(parts: (Argument | Option)[]) {
    const note = new Command("mycelium").command("note");
    for (const part of parts) {
      if (part instanceof Option) note.addOption(part);
      else note.addArgument(part);
    }
    return { note: commandOf("note", note.helpInformation()) };
  }

  test.each([
    ["an argument removed", [arg("[a]")], [], "argument 0: removed"],
    ["an argument required", [arg("[a]")], [arg("<a>")], "now required"],
    ["a new required argument", [], [arg("<a>")], "requires a new argument"],
    ["one argument for many", [arg("[a...]")], [arg("[a]")], "only one"],
    ["an argument limited", [arg("<a>")], [arg("<a>").choices(["x"])], "limited to x"],
    ["a flag removed", [flag("--all")], [], "--all: removed"],
    ["a short flag removed", [flag("-a, --all")], [flag("--all")], "-a: removed"],
    ["a short flag moved", [flag("-a, --all")], [flag("--all"), flag("-a, --any")], "--any"],
    ["a switch given a value", [flag("--all")], [flag("--all <n>")], "now takes a value"],
    ["a value dropped", [flag("--ttl <n>")], [flag("--ttl")], "no longer takes a value"],
    ["a value required", [flag("--ttl [n]")], [flag("--ttl <n>")], "now required"],
    ["a flag made greedy", [flag("--to <a>")], [flag("--to <a...>")], "words after it"],
    ["a choice removed", [mode("a", "b")], [mode("a")], "refuses b"],
    ["another default", [mode("a", "b").default("a")], [mode("a", "b").default("b")], "default"],
    ["more of everything", [mode("a")], [arg("[a]"), mode("a", "b"), flag("--all")], null],
    ["an argument renamed and optional", [arg("<a>")], [arg("[b...]")], null],
    ["other prose", [flag("--ttl <n>")], [new Option("--ttl <s>").helpGroup("Time:")], null],
  ])("with %s", (_, was, now, verdict) => {
    expectVerdict(commandBreaks(command(was), command(now)), verdict);
  });

  test("or an alias that is gone gets its parent's help, and counts as removed", () => {
    const help = new Command("mycelium").helpInformation();

    expect(commandOf("note", help)).toBeUndefined();
    expectVerdict(commandBreaks(command([]), {}), "note: removed");
  });
});

describe("a setting", () => {
  const rounds = { variable: "MYCELIUM_TALK_ROUNDS", default: 2, accepts: [1] };

  // Here today's command line stays as it is, and the release is one that promised more.
  test.each([
    ["its key removed", { "talk.turns": rounds }, "talk.turns: removed"],
    ["another default", { "talk.rounds": { ...rounds, default: 1 } }, "default is now 2"],
    ["a value refused", { "talk.rounds": { ...rounds, accepts: [-1] } }, "talk.rounds"],
    ["another variable", { "talk.rounds": { ...rounds, variable: "ROUNDS" } }, "ROUNDS=1"],
  ])("with %s", async (_, released, verdict) => {
    const { home } = new Shell("");

    expectVerdict(await settingBreaks(released, { home, run: commandLineOf(ROOT, home) }), verdict);
  });
});
