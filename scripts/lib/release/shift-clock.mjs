// Preloaded with `--import=…/shift-clock.mjs?by=MS`. The clock keeps running, that much later.
const shiftMs = Number(new URL(import.meta.url).searchParams.get("by"));
const realNow = Date.now;

Date.now = () => realNow() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
});
