import { setMaxListeners } from "node:events";
import { hashSecret } from "@/lib/crypto/secrets";
import type { Token } from "@/lib/db/generated/client";
import { BackgroundJob } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";
import { CallLimits } from "./call-limits";
import { findTokens } from "./credentials";
import type { Grant } from "./grant";
import { needsTokens } from "./mode";
import { settleOwnerToken } from "./owner-token";
import { looksLikeToken, readOwnerToken } from "./token-format";

const CHANNEL = "mycelium_revocations";
/** For a login that expires, and for a revocation whose notice did not arrive. */
const RECHECK_MS = 10_000;

interface Known {
  readonly grant: Grant;
  readonly end: AbortController;
}

/** Knows the tokens and logins in use, so that a call costs a hash and no query. */
export class AccessService implements Service {
  readonly needsTokens: boolean;
  readonly limits: CallLimits;
  private readonly known = new Map<string, Known>();
  private readonly usedTokenIds = new Set<string>();
  private readonly job: BackgroundJob;
  /** The look at the database that the latest revocation set off. */
  private settling: Promise<void> = Promise.resolve();

  constructor(private readonly hall: Hall) {
    this.needsTokens = needsTokens(hall.settings.server);
    this.limits = new CallLimits(hall);
    this.job = new BackgroundJob(
      () => this.recheck().finally(() => this.job.runAfter(RECHECK_MS)),
      (error) => hall.logger.error("The tokens in use could not be checked.", error),
    );
  }

  async start(): Promise<void> {
    if (!this.needsTokens) return;
    await this.hall.db.listen(CHANNEL, () => this.hearRevocation());
    await settleOwnerToken(this.hall);
    this.job.runAfter(RECHECK_MS);
  }

  stop(): Promise<void> {
    return this.job.stop();
  }

  /** What a token, or a login's cookie, grants. Undefined if it is neither. */
  async grantFor(secret: string): Promise<Grant | undefined> {
    if (!looksLikeToken(secret)) return undefined;
    const hash = hashSecret(secret);
    await this.settling;
    const { grant } = this.known.get(hash) ?? (await this.lookUp(hash)) ?? {};
    if (grant?.tokenId) this.usedTokenIds.add(grant.tokenId);
    return grant;
  }

  /** Call it once a token or a login has been ended in the database. */
  async announceRevocation(): Promise<void> {
    this.hearRevocation();
    if (this.hall.db.kind === "postgres") {
      await this.hall.db.prisma.$executeRaw`SELECT pg_notify(${CHANNEL}, '')`;
    }
    await this.settling;
  }

  /** Writes down which tokens this server has seen in use since it last did. */
  async recordUse(): Promise<void> {
    const ids = [...this.usedTokenIds];
    this.usedTokenIds.clear();
    if (ids.length === 0) return;
    const data = { lastUsedAt: new Date() };
    await this.hall.db.prisma.token.updateMany({ where: { id: { in: ids } }, data });
  }

  private hearRevocation(): void {
    this.settling = this.job.run();
  }

  private async lookUp(hash: string): Promise<Known | undefined> {
    const { settling } = this;
    const find = async (): Promise<Token | undefined> =>
      (await findTokens(this.hall.db.prisma, [hash])).get(hash);

    let token = await find();
    if (!token && hash === hashSecret(readOwnerToken(this.hall.paths.data) ?? "")) {
      await settleOwnerToken(this.hall);
      token = await find();
    }
    if (!token) return undefined;
    // A revocation during the query may have been of this very token.
    if (settling !== this.settling) return this.lookUp(hash);

    const known = this.known.get(hash) ?? toKnown(token);
    this.known.set(hash, known);
    return known;
  }

  private async recheck(): Promise<void> {
    const held = [...this.known];
    if (held.length === 0) return;
    const hashes = held.map(([hash]) => hash);
    const live = await findTokens(this.hall.db.prisma, hashes);
    for (const [hash, { end }] of held.filter(([hash]) => !live.has(hash))) {
      this.known.delete(hash);
      end.abort();
    }
    await this.recordUse();
  }
}

function toKnown({ id, handle, rooms }: Token): Known {
  const end = new AbortController();
  // Every request under way with the token listens to it.
  setMaxListeners(0, end.signal);
  const common = { tokenId: id, ended: end.signal };
  if (handle === null) return { end, grant: { ...common, role: "owner" } };
  return {
    end,
    grant: { ...common, role: "member", handle, rooms: rooms.length > 0 ? rooms : undefined },
  };
}
