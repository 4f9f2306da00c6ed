/**
 * What `connect --allow` lets an agent run unasked, and outside a sandbox. A client matches only
 * how a command begins, so none of these may have a flag that reads a file or runs a program.
 */
export const ALLOWED_COMMANDS: readonly string[] = [
  "catchup",
  "inbox",
  "ask",
  "answer",
  "who",
  "declare",
  "room send",
  "room messages",
  "memory search",
  "memory get",
  "memory ls",
  "plan tasks",
  "plan task",
  "event",
  "session await",
  "negotiate respond",
  "negotiate propose",
  "negotiate status",
];
