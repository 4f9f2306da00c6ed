export interface Finding {
  readonly check: string;
  /** With a warning the Hall works, but less well. */
  readonly status: "ok" | "warn" | "fail";
  readonly detail: string;
  readonly fix?: string;
}

export function ok(check: string, detail: string): Finding {
  return { check, status: "ok", detail };
}

export function warn(check: string, detail: string, fix: string): Finding {
  return { check, status: "warn", detail, fix };
}

export function fail(check: string, detail: string, fix: string): Finding {
  return { check, status: "fail", detail, fix };
}
