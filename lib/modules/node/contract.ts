export {
  allianceChanged,
  allianceField,
  type AllianceView,
  codeField,
  endedAlliance,
  isWebAddress,
  type NewAlliance,
  unknownAlliance,
} from "./alliances/alliance";
export {
  addAlliance,
  getAllianceCode,
  listAlliances,
  removeAlliance,
  rotateAllianceCode,
  unlockPrompt,
} from "./alliances/operations";
export { searchWords } from "./pool/manifest";
export {
  type Capability,
  listNodes,
  type NodeView,
  poolQueryField,
  registerNode,
  removeNode,
} from "./pool/operations";
export { HANDSHAKE_TOOLS, PROTOCOL } from "./protocol";
export { accountField, anchorChanged, type AnchorView, type Verification } from "./stellar/anchor";
export {
  anchorDecision,
  getAnchor,
  getStellar,
  lookupAccount,
  verifyAnchor,
} from "./stellar/operations";
