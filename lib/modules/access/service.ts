import { setMaxListeners } from "node:events";
import { needsTokens } from "@/lib/platform/config/auth-mode";
import type { Context } from "@/lib/platform/context";
import { writeOwnerToken } from "@/lib/platform/crypto/make-token";
import { hashSecret } from "@/lib/platform/crypto/secrets";
import { looksLikeToken, ownerTokenFile, readOwnerToken } from "@/lib/platform/crypto/token-format";
import type { Queries } from "@/lib/platform/db/database";
import type { Token } from "@/lib/platform/db/generated/client";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import type { Grant } from "@/lib/platform/operations/grant";
import { CallLimits } from "./limits";
import { noteLiveTokens } from "./live-tokens";

const CHANNEL = "mycelium_revocations";
/** For a login that expires, and for a revocation whose notice did not arrive. */
const RECHECK_MS = 10_000;

interface Known {
  readonly grant: Grant;
  readonly end: AbortController;
}

export interface AccessContext extends Context {
  readonly access: AccessService;
}

export function openAccess(uses: Context): AccessContext {
  return new AccessService(uses).context;
}

/** Knows the tokens and logins in use, so that a call costs a hash and no query. */
class AccessService implements Service {
  readonly needsTokens: boolean;
  readonly limits: CallLimits;
  private readonly known = new Map<string, Known>();
  private readonly usedTokenIds = new Set<string>();
  private readonly job: BackgroundJob;
  /** The look at the database that the latest revocation set off. */
  private settling: Promise<void> = Promise.resolve();

  readonly context: AccessContext;

  constructor(uses: Context) {
    const context = (this.context = { ...uses, access: this });
    this.needsTokens = needsTokens(context.settings.server);
    this.limits = new CallLimits(context);
    this.job = new BackgroundJob(
      () => this.recheck().finally(() => this.job.runAfter(RECHECK_MS)),
      (error) => context.logger.error("The tokens in use could not be checked.", error),
    );
  }

  async start(): Promise<void> {
    if (!this.needsTokens) return;
    await this.context.db.listen(CHANNEL, () => this.hearRevocation());
    await settleOwnerToken(this.context);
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
    if (this.context.db.kind === "postgres") {
      await this.context.db.prisma.$executeRaw`SELECT pg_notify(${CHANNEL}, '')`;
    }
    await noteLiveTokens(this.context);
    await this.settling;
  }

  /** Writes down which tokens this server has seen in use since it last did. */
  async recordUse(): Promise<void> {
    const ids = [...this.usedTokenIds];
    this.usedTokenIds.clear();
    if (ids.length === 0) return;
    const data = { lastUsedAt: new Date() };
    await this.context.db.prisma.token.updateMany({ where: { id: { in: ids } }, data });
  }

  private hearRevocation(): void {
    this.settling = this.job.run();
  }

  private async lookUp(hash: string): Promise<Known | undefined> {
    const { settling } = this;
    const find = async (): Promise<Token | undefined> =>
      (await findTokens(this.context.db.prisma, [hash])).get(hash);

    let token = await find();
    if (!token && hash === hashSecret(readOwnerToken(this.context.paths.data) ?? "")) {
      await settleOwnerToken(this.context);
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
    const live = await findTokens(this.context.db.prisma, hashes);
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

/** The live tokens that these hashes stand for, each being a token's own or a login's. */
async function findTokens(db: Queries, hashes: string[]): Promise<Map<string, Token>> {
  const login = { hash: { in: hashes }, expiresAt: { gt: new Date() } };
  const tokens = await db.token.findMany({
    where: { revokedAt: null, OR: [{ hash: { in: hashes } }, { logins: { some: login } }] },
    include: { logins: { where: login } },
  });
  return new Map(
    tokens.flatMap(({ logins, ...token }) => [token, ...logins].map(({ hash }) => [hash, token])),
  );
}

/**
 * Whoever can write the data folder is the owner, so a token in its file that the database has
 * never seen replaces the owner's. With none in either place, one is made.
 */
async function settleOwnerToken(context: AccessContext): Promise<void> {
  const { prisma } = context.db;
  const current = { handle: null, revokedAt: null };

  const hasChanged = await context.db.withLock("owner-token", async () => {
    let token = readOwnerToken(context.paths.data);
    if (!token || (await prisma.token.findUnique({ where: { hash: hashSecret(token) } }))) {
      if (await prisma.token.findFirst({ where: current })) return false;
      token = await writeOwnerToken(context.paths.data);
    }
    await prisma.$transaction([
      prisma.token.updateMany({ where: current, data: { revokedAt: new Date() } }),
      prisma.token.create({ data: { hash: hashSecret(token), rooms: [] } }),
    ]);
    return true;
  });
  if (!hasChanged) return;
  context.logger.info(`The owner has a new token, in ${ownerTokenFile(context.paths.data)}`);
  await context.access.announceRevocation();
}
