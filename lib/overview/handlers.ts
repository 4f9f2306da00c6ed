import type { Handler } from "@/lib/operations/implement";

export const overviewHandlers: readonly Handler[] = [];
