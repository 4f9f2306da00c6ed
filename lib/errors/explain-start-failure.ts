import { StartError } from "./start-error";
import { toHallError } from "./to-hall-error";

/** A disk or a database that fails the start is the owner's to mend, so it gets no stack. */
export function explainStartFailure(dataDir: string, error: unknown): unknown {
  const { kind, message } = toHallError(error);
  if (kind === "storage") return new StartError(`${dataDir} cannot be written. ${message}`);
  if (kind === "unavailable") return new StartError("The database was lost during the start.");
  return error;
}
