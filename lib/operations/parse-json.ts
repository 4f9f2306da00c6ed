import { HallError } from "@/lib/errors/hall-error";
import { errorMessage } from "@/lib/errors/system-error";

export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch (error) {
    throw new HallError("invalid", `The body is not valid JSON: ${errorMessage(error)}.`, {
      code: "invalid_json",
    });
  }
}

export function decodeUtf8(body: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    throw new HallError("invalid", "The body is not UTF-8. Send JSON in that encoding.");
  }
}
