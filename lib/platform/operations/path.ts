import { HallError } from "@/lib/platform/errors/hall-error";

const FIELD = /\{(\w+)(\*?)\}/g;

const patterns = new Map<string, RegExp>();

export function pathFieldsOf(template: string): string[] {
  return [...template.matchAll(FIELD)].map(([, name = ""]) => name);
}

/** Where Next keeps the route, under `app`. */
export function routeFolderOf(template: string): string {
  return template.replace(
    FIELD,
    (_, name: string, isRest: string) => `[${isRest && "..."}${name}]`,
  );
}

/** Slashes in a value are escaped too, so that no value can reach another route. */
export function fillPath(template: string, input: Readonly<Record<string, unknown>>): string {
  return template.replace(FIELD, (_, name: string) => {
    const value = String(input[name] ?? "");
    // A URL resolves "." and "..", escaped or not: deleting the key ".." would delete its room.
    if (/^\.{0,2}$/.test(value) || !value.isWellFormed()) {
      throw new HallError("invalid", `${name}: cannot be ${JSON.stringify(value)}.`);
    }
    return encodeURIComponent(value);
  });
}

/** The fields of `pathname`, or undefined if it is not that template's. */
export function matchPath(template: string, pathname: string): Record<string, string> | undefined {
  const match = patternOf(template).exec(pathname);
  if (!match) return undefined;
  const fields = Object.entries(match.groups ?? {});
  return Object.fromEntries(fields.map(([name, value]) => [name, decodePath(value)]));
}

export function decodePath(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new HallError("invalid", "The path has a broken percent escape. Write a % as %25.");
  }
}

function patternOf(template: string): RegExp {
  let pattern = patterns.get(template);
  if (!pattern) {
    const source = template
      .replaceAll(".", "\\.")
      .replace(
        FIELD,
        (_, name: string, isRest: string) => `(?<${name}>${isRest ? "." : "[^/]"}+?)`,
      );
    pattern = new RegExp(`^${source}/?$`);
    patterns.set(template, pattern);
  }
  return pattern;
}
