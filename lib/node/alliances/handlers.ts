import { implement } from "@/lib/operations/implement";
import { publicUrl } from "@/lib/runtime/public-url";
import { PROTOCOL } from "../protocol";
import { builderPrompt } from "./builder-prompt";
import { createAlliance, dissolveAlliance, replaceCode } from "./change-alliances";
import { checkIn } from "./check-in";
import { findAllianceViews, requireAlliance, toAllianceView } from "./find-alliance";
import {
  addAlliance,
  getAllianceCode,
  listAlliances,
  removeAlliance,
  rotateAllianceCode,
  unlockPrompt,
} from "./operations";

export const allianceHandlers = [
  implement(listAlliances, async (hall) => ({
    protocol: PROTOCOL,
    alliances: await findAllianceViews(hall),
  })),

  implement(unlockPrompt, async (hall, input, caller) => {
    const alliance = await checkIn(hall, input.alliance, input.code, caller);
    const prompt = builderPrompt(alliance, await publicUrl(hall));
    return { unlocked: true as const, alliance: alliance.id, protocol: PROTOCOL, prompt };
  }),

  implement(addAlliance, async (hall, fields) => {
    const alliance = await createAlliance(hall, fields);
    return { ...toAllianceView(alliance, 0), code: alliance.code };
  }),

  implement(removeAlliance, (hall, { alliance }) => dissolveAlliance(hall, alliance)),

  implement(getAllianceCode, async (hall, { alliance }) => ({
    code: (await requireAlliance(hall, alliance)).code,
  })),

  implement(rotateAllianceCode, (hall, { alliance }) => replaceCode(hall, alliance)),
];
