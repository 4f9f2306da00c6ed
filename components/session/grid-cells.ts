export const CELL = "px-3 py-2 text-left align-top";

/** Stays in view while the rest of its row scrolls sideways. */
export const ROW_HEAD = `${CELL} sticky left-0 max-w-40 min-w-24 bg-card pl-4 font-normal text-soft`;
