const UNITS = [
  { suffix: "d", seconds: 86_400 },
  { suffix: "h", seconds: 3600 },
  { suffix: "m", seconds: 60 },
];

/** In its largest whole unit: `42s`, `3m`, `2d`. */
export function formatSpan(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const unit = UNITS.find((each) => seconds >= each.seconds);
  return unit ? `${Math.floor(seconds / unit.seconds)}${unit.suffix}` : `${seconds}s`;
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** `source_event` as `source event`. */
export function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

/** `45 min`, `2 h`, `1 h 30 min`. */
export function formatMinutes(total: number): string {
  const [hours, minutes] = [Math.floor(total / 60), total % 60];
  if (hours === 0) return `${minutes} min`;
  return minutes === 0 ? `${hours} h` : `${hours} h ${minutes} min`;
}
