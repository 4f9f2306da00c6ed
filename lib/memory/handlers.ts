import type { Handler } from "@/lib/operations/implement";

export const memoryHandlers: readonly Handler[] = [];
