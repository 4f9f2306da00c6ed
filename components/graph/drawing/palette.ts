const COLOURS = ["card", "edge", "ink", "soft", "faint", "accent"] as const;

export type Palette = Record<(typeof COLOURS)[number] | "font", string>;

/** A canvas cannot use `light-dark()`, so each colour is read back from an element that has. */
export function readPalette(element: HTMLElement): Palette {
  const style = getComputedStyle(element);
  const colours = COLOURS.map((name) => {
    element.style.color = `var(--color-${name})`;
    return [name, style.color];
  });
  return { ...Object.fromEntries(colours), font: style.fontFamily } as Palette;
}

/** Calls `onChange` when the system's theme changes, or the person's choice does. */
export function watchTheme(onChange: () => void, signal: AbortSignal): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", onChange, { signal });
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
}
