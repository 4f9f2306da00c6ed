const KB = 1024;
const MB = 1024 * KB;

export const LIMITS = {
  requestBytes: 8 * MB,
  /** GitHub's own limit on a delivery, which cannot be sent in parts. */
  webhookBytes: 25 * MB,
  memoryBytes: 1 * MB,
  messageBytes: 64 * KB,
  jsonDepth: 32,
  jsonValues: 250_000,
  seats: 32,
  issues: 32,
  optionsPerIssue: 64,
  lines: 500,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} KB`;
}
