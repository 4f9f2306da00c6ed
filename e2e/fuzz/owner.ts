import { readOwnerToken } from "@/lib/platform/crypto/token-format";
import type { Identity } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import { createClient } from "@/lib/transports/client/client";
import type { TestServer } from "../support/test-server";

export type Owner = ReturnType<typeof ownerOf>;

/** Well-formed calls, to set things up and to read them back. */
export function ownerOf({ url, dataDir }: TestServer) {
  const token = readOwnerToken(dataDir);
  const client = createClient({ baseUrl: url, token });
  return {
    url,
    authorization: `Bearer ${token}`,
    call: <Op extends Operation>(operation: Op, input: object, identity?: Partial<Identity>) =>
      client.call(operation, input as never, { identity }),
  };
}
