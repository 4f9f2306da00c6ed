export { describeDigest, DIGEST_PARTS } from "./describe-digest";
export { headlineOf } from "./describe-waiting";
export {
  type Digest,
  type DigestLine,
  type DigestPart,
  getDigest,
  getOverview,
  markDigestRead,
  type Overview,
  type RoomCard,
  type WaitingItem,
} from "./operations";
