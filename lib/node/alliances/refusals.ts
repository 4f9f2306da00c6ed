import { HallError } from "@/lib/errors/hall-error";

export function unknownAlliance(id: string, validIds: readonly string[]): HallError {
  const choice = validIds.length > 0 ? `Choose one of: ${validIds.join(", ")}.` : "There are none.";
  return new HallError("not_found", `There is no alliance "${id}". ${choice}`, {
    code: "alliance_not_found",
    valid_ids: validIds,
  });
}

export function endedAlliance(name: string): HallError {
  return new HallError("conflict", `${name} has ended. Its pool can still be read.`, {
    code: "alliance_ended",
  });
}
