/** Runs before the first paint, so that a chosen theme does not flash the other one first. */
export const APPLY_SAVED_THEME = `try {
  document.documentElement.dataset.theme = localStorage.getItem("mycelium:theme") ?? "";
} catch {}`;
