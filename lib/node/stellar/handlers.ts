import { implement } from "@/lib/operations/implement";
import { findAnchor, toAnchorView } from "./anchor-rows";
import { checkAnchor } from "./check-anchor";
import { requireEpisode } from "./episode";
import { networkName, openNetwork } from "./network";
import { anchorDecision, getAnchor, getStellar, lookupAccount, verifyAnchor } from "./operations";
import { placeAnchor } from "./place-anchor";
import { readAccount } from "./read-account";

export const stellarHandlers = [
  implement(getStellar, async ({ settings: { stellar } }) => {
    const enabled = stellar.secret_key !== undefined;
    return { enabled, network: enabled ? networkName(stellar.network_passphrase) : null };
  }),

  implement(lookupAccount, (hall, { account }) => readAccount(hall, account)),

  implement(getAnchor, async (hall, input) => {
    const row = await findAnchor(hall, await requireEpisode(hall, input));
    return { anchor: row && toAnchorView(row) };
  }),

  implement(anchorDecision, async (hall, input) => {
    const network = await openNetwork(hall);
    const episode = await requireEpisode(hall, input);
    return toAnchorView(await placeAnchor(hall, network, episode, input.again));
  }),

  implement(verifyAnchor, checkAnchor),
];
