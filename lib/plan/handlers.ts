import type { Handler } from "@/lib/operations/implement";

export const planHandlers: readonly Handler[] = [];
