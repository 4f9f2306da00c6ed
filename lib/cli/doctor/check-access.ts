import { getLogin } from "@/lib/auth/operations";
import { ApiError } from "@/lib/client/errors";
import type { Cli } from "../cli";
import { fail, type Finding, ok } from "./finding";

const ASK = "Set MYCELIUM_TOKEN to one from the owner: mycelium token create --handle NAME";

/** Undefined for a Hall that asks for no token, or is too old to say. */
export async function checkAccess(cli: Cli): Promise<Finding | undefined> {
  const login = await cli.unnamedClient.call(getLogin, {}).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  });
  if (!login?.needs_token) return undefined;
  if (login.role === "owner") return ok("token", "The owner's.");

  const { handle, rooms } = login;
  if (handle === cli.handle)
    return ok("token", `${handle}, in ${rooms?.join(", ") ?? "every room"}.`);
  if (handle !== null) {
    const detail = `It acts only as ${handle}, and this command is ${cli.handle}.`;
    return fail("token", detail, "Unset MYCELIUM_AGENT_HANDLE, and leave out -H.");
  }
  if (cli.env.MYCELIUM_TOKEN) return fail("token", "The Hall does not know MYCELIUM_TOKEN.", ASK);
  const fix = `${ASK}. If you are the owner and lost yours: mycelium token owner --replace`;
  return fail("token", "The Hall asks for one, and none is set.", fix);
}
