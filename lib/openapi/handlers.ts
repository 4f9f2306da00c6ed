import type { Operation } from "@/lib/operations/define";
import { type Handler, implement } from "@/lib/operations/implement";
import { describeApi, type OpenApiDocument } from "./describe-api";
import { getOpenApi } from "./operations";

/** Given the operations lazily, because its own is among them. */
export function openApiHandlers(operations: () => readonly Operation[]): Handler[] {
  let document: OpenApiDocument | undefined;
  return [implement(getOpenApi, async () => (document ??= describeApi(operations())))];
}
