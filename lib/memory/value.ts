import { LIMITS } from "@/lib/config/limits";

type JsonObject = Record<string, unknown>;

/** `{text}` is how text comes back, so it goes in as text too. */
export function toBody(value: string | JsonObject): { body: string; isObject: boolean } {
  if (typeof value === "string") return { body: value, isObject: false };
  if (typeof value.text === "string" && Object.keys(value).length === 1) return toBody(value.text);

  const indented = JSON.stringify(value, null, 2);
  const fits = Buffer.byteLength(indented) <= LIMITS.memoryBytes;
  return { body: fits ? indented : JSON.stringify(value), isObject: true };
}

/** An object whose JSON was broken by hand reads as text. */
export function toValue({ body, isObject }: { body: string; isObject: boolean }): JsonObject {
  if (!isObject || !body.trimStart().startsWith("{")) return { text: body };
  try {
    return JSON.parse(body) as JsonObject;
  } catch {
    return { text: body };
  }
}
