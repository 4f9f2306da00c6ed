import type { News } from "./operations";

export function hasNews({ messages, tasks, asks }: News): boolean {
  return messages.length + tasks.length + asks.length > 0;
}
