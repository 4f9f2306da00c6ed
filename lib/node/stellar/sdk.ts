import type * as Sdk from "@stellar/stellar-sdk";

/** The only import of the SDK, which takes longer to load than the rest of this folder together. */
export function loadSdk(): Promise<typeof Sdk> {
  return import("@stellar/stellar-sdk");
}
