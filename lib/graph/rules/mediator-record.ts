const WRITTEN_BY_MEDIATOR = /^(?:log\/episodes|l9)\//;
const DECISION_OPENING = /^# .*\n\nSession [0-9a-f]{8}, /;

/** Its sentences are the Hall's own, and recur in every one without being about anything. */
export function isMediatorRecord(key: string, body: string): boolean {
  return WRITTEN_BY_MEDIATOR.test(key) || DECISION_OPENING.test(body);
}
