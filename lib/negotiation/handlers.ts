import type { Handler } from "@/lib/operations/implement";

export const negotiationHandlers: readonly Handler[] = [];
