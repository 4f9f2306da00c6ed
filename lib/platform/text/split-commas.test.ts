import { expect, test } from "vitest";
import { splitCommas } from "./split-commas";

test.each([
  ["$1,000, $2,500", ["$1,000", "$2,500"]],
  ["$1,000,$2,500", ["$1,000", "$2,500"]],
  ["1,500 guests, 12,250,000 guests", ["1,500 guests", "12,250,000 guests"]],
  ["1,5 kg, 2,5 kg", ["1,5 kg", "2,5 kg"]],
  ["1,000,10,000", ["1,000", "10,000"]],
  ["64,128,256", ["64", "128", "256"]],
  ["1.10,007", ["1.10", "007"]],
  ["a\\, b,c,", ["a, b", "c"]],
])("%j is %j", (text, items) => expect(splitCommas(text)).toEqual(items));
