import type { SessionsContext } from "@/lib/modules/sessions";
import { publicUrl } from "@/lib/platform/config/public-url";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { builderPrompt } from "./alliances/builder-prompt";
import {
  checkIn,
  createAlliance,
  dissolveAlliance,
  replaceCode,
} from "./alliances/change-alliances";
import { findAllianceViews, requireAlliance, toAllianceView } from "./alliances/find-alliance";
import {
  addAlliance,
  getAllianceCode,
  listAlliances,
  removeAlliance,
  rotateAllianceCode,
  unlockPrompt,
} from "./alliances/operations";
import { enterPool, findNodes, leavePool, toNodeView } from "./pool/nodes";
import { listNodes, registerNode, removeNode } from "./pool/operations";
import { PROTOCOL } from "./protocol";
import { findAnchor, toAnchorView } from "./stellar/anchor-rows";
import { checkAnchor } from "./stellar/check-anchor";
import { requireEpisode } from "./stellar/episode";
import { networkName, openNetwork } from "./stellar/network";
import {
  anchorDecision,
  getAnchor,
  getStellar,
  lookupAccount,
  verifyAnchor,
} from "./stellar/operations";
import { placeAnchor } from "./stellar/place-anchor";
import { readAccount } from "./stellar/read-account";

const allianceHandlers: Handlers<NodeContext> = [
  implement(listAlliances, async (context) => ({
    protocol: PROTOCOL,
    alliances: await findAllianceViews(context),
  })),

  implement(unlockPrompt, async (context, input, caller) => {
    const alliance = await checkIn(context, input.alliance, input.code, caller);
    const prompt = builderPrompt(alliance, await publicUrl(context));
    return { unlocked: true as const, alliance: alliance.id, protocol: PROTOCOL, prompt };
  }),

  implement(addAlliance, async (context, fields) => {
    const alliance = await createAlliance(context, fields);
    return { ...toAllianceView(alliance, 0), code: alliance.code };
  }),

  implement(removeAlliance, (context, { alliance }) => dissolveAlliance(context, alliance)),

  implement(getAllianceCode, async (context, { alliance }) => ({
    code: (await requireAlliance(context, alliance)).code,
  })),

  implement(rotateAllianceCode, (context, { alliance }) => replaceCode(context, alliance)),
];

const poolHandlers: Handlers<NodeContext> = [
  implement(registerNode, async (context, { code, ...registration }, caller) => {
    await checkIn(context, registration.alliance, code, caller);
    return toNodeView(await enterPool(context, registration));
  }),

  implement(listNodes, findNodes),

  implement(removeNode, (context, { alliance, node }) => leavePool(context, alliance, node)),
];

const stellarHandlers: Handlers<NodeContext> = [
  implement(getStellar, async ({ settings: { stellar } }) => {
    const enabled = stellar.secret_key !== undefined;
    return { enabled, network: enabled ? networkName(stellar.network_passphrase) : null };
  }),

  implement(lookupAccount, (context, { account }) => readAccount(context, account)),

  implement(getAnchor, async (context, input) => {
    const row = await findAnchor(context, await requireEpisode(context, input));
    return { anchor: row && toAnchorView(row) };
  }),

  implement(anchorDecision, async (context, input) => {
    const network = await openNetwork(context);
    const episode = await requireEpisode(context, input);
    return toAnchorView(await placeAnchor(context, network, episode, input.again));
  }),

  implement(verifyAnchor, checkAnchor),
];

export const nodeHandlers: Handlers<NodeContext> = [
  ...allianceHandlers,
  ...poolHandlers,
  ...stellarHandlers,
];

export type NodeContext = SessionsContext;
