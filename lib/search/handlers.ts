import type { Handler } from "@/lib/operations/implement";

export const searchHandlers: readonly Handler[] = [];
