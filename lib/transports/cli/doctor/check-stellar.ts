import { lookupAccount } from "@/lib/modules/node/contract";
import { ApiError } from "@/lib/transports/client/client";
import type { Cli } from "../cli";
import { type Finding, ok, warn } from "./finding";

/** Never a failure, since nothing else depends on it. */
export async function checkStellar(cli: Cli): Promise<Finding> {
  try {
    const { account, network, balances } = await cli.client.call(lookupAccount, {});
    const lumens = balances.find(({ asset }) => asset === "XLM")?.balance ?? "0";
    return ok("stellar", `${account} holds ${Number(lumens)} XLM on ${network}.`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === "stellar_off") return ok("stellar", "Off. No network is contacted.");
    return warn("stellar", error.message, "Mend that, and run: mycelium doctor");
  }
}
