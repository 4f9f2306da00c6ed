import { ApiError } from "@/lib/client/errors";
import { probeModel } from "@/lib/model/operations";
import type { Cli } from "../cli";
import { type Finding, ok, warn } from "./finding";

const APPLY = "mycelium config apply";

/** Never a failure, since every stage that would use the model has rules to fall back on. */
export async function checkModel(cli: Cli): Promise<Finding> {
  try {
    const { status, detail, spent_today, daily_tokens } = await cli.client.call(probeModel, {});
    if (status === "unset") return ok("model", detail);
    if (status === "failed") {
      return warn("model", detail, `Mend the llm settings (mycelium config show). Then: ${APPLY}`);
    }
    const spent = `${detail} ${spent_today} of today's ${daily_tokens} tokens are spent.`;
    if (spent_today < daily_tokens) return ok("model", spent);
    return warn("model", spent, `Wait for midnight UTC, or raise llm.daily_tokens. Then: ${APPLY}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === "owner_only") return ok("model", "That is for the Hall's owner to check.");
    return warn("model", `It could not be probed. ${error.message}`, "mycelium doctor, in a while");
  }
}
