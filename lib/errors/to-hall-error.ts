import { explainDatabaseError } from "./database-error";
import { HallError } from "./hall-error";
import { errorCode } from "./system-error";

const STORAGE_FAULTS: Readonly<Record<string, string>> = {
  ENOSPC: "The disk is full. Free some space and try again.",
  EDQUOT: "The disk quota is used up. Free some space and try again.",
  EFBIG: "A file would be larger than the server's process may write. Raise its limit (ulimit -f).",
  EROFS: "The data folder is on a read-only file system. Make it writable and try again.",
  EACCES:
    "The server has no permission for that part of the data folder. Check its owner and mode.",
  EPERM: "The server has no permission for that part of the data folder. Check its owner and mode.",
};

/** Prisma's codes for a row that a concurrent deletion took away. */
const ROW_GONE = new Set(["P2003", "P2025"]);

/** What to tell the caller about anything thrown. Kind `internal` is a fault of ours. */
export function toHallError(error: unknown): HallError {
  if (error instanceof HallError) return error;

  const code = errorCode(error) ?? "";
  const storageFault = STORAGE_FAULTS[code];
  if (storageFault) return new HallError("storage", storageFault);
  if (ROW_GONE.has(code)) {
    return new HallError("not_found", "What this call was changing has just been deleted.");
  }
  return (
    explainDatabaseError(error) ??
    new HallError("internal", "The Hall hit a fault of its own. The server's log has more.")
  );
}

/** Whether work that failed so is worth doing again as it is, once the database is back. */
export function isOutage(error: unknown): boolean {
  const { kind, fields } = toHallError(error);
  return kind === "unavailable" || fields.code === "database_unwritable";
}
