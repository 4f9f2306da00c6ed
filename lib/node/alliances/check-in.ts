import { limitTries, type TryLimit } from "@/lib/auth/limit-tries";
import type { Alliance } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Caller } from "@/lib/operations/caller";
import type { Hall } from "@/lib/runtime/hall";
import { isSameCode } from "./code";
import { isLive, requireAlliance } from "./find-alliance";
import { endedAlliance } from "./refusals";

/** One count for every alliance and route. The window is short, since a venue shares one address. */
const TRIES: TryLimit = { secret: "check-in code", wrongTries: 10, windowS: 60 };

export async function checkIn(
  hall: Hall,
  id: string,
  code: string,
  caller: Caller,
): Promise<Alliance> {
  const alliance = await requireAlliance(hall, id);
  if (!isLive(alliance)) throw endedAlliance(alliance.name);

  const admitted = await limitTries(hall, TRIES, caller, async () =>
    isSameCode(code, alliance.code) ? alliance : undefined,
  );
  if (admitted) return admitted;
  throw new HallError(
    "forbidden",
    `That is not the check-in code of ${alliance.name}. Ask the Hall's owner for it.`,
    { code: "wrong_code" },
  );
}
