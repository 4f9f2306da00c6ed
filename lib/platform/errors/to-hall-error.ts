import { HallError, StartError } from "./hall-error";
import { errorCode, errorMessage } from "./system-error";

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

const OUTAGE_CODES = new Set([
  // PostgreSQL's: a broken connection, a shutdown, a crash, a start under way, no free connection.
  ...["08000", "08003", "08006", "57P01", "57P02", "57P03", "53300"],
  // The socket's, and Prisma's names for them.
  ...["ECONNREFUSED", "ECONNRESET", "EPIPE", "ETIMEDOUT", "EHOSTUNREACH", "ENETUNREACH"],
  ...["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout"],
]);

/** The driver gives these no code. */
const OUTAGE_MESSAGE =
  /^(Connection terminated|Client has encountered a connection error|Client was closed|timeout exceeded when trying to connect)/;

const DISK_FULL = "53100";
const READ_ONLY_SERVER = "25006";
/** An I/O error, and the two codes under which PostgreSQL reports a file that it may not write. */
const FILE_FAULTS = new Set(["58030", "42501", "XX000"]);
const FILE_FAULT_CAUSE = /^could not .* file .*: ([\w/ -]+)$/s;

/** A damaged page, a damaged index, and a file that is gone. */
const DAMAGE_CODES = new Set(["XX001", "XX002", "58P01"]);

export function isDamage(error: unknown): boolean {
  return DAMAGE_CODES.has(driverErrorOf(error).code);
}

export function databaseDamaged(): HallError {
  const detail = "Part of the database is damaged. Run: mycelium down && mycelium recover";
  return new HallError("internal", detail, { code: "database_damaged" });
}

export function databaseUnavailable(): HallError {
  const detail =
    "The Hall cannot reach its database just now, and reconnects by itself. Try again shortly; a change that was under way may have been made.";
  return new HallError("unavailable", detail, { code: "database_unavailable", retry_after_s: 1 });
}

function databaseUnwritable(cause: string): HallError {
  const detail = `The database cannot be written. ${cause} The Hall then goes on by itself.`;
  return new HallError("storage", detail, { code: "database_unwritable" });
}

/** What to tell the caller where the database failed for a reason outside the Hall. */
export function explainDatabaseError(error: unknown): HallError | undefined {
  const { code, message } = driverErrorOf(error);
  if (OUTAGE_CODES.has(code) || OUTAGE_MESSAGE.test(message)) return databaseUnavailable();
  if (DAMAGE_CODES.has(code)) return databaseDamaged();
  if (code === DISK_FULL) return databaseUnwritable("Its disk is full; free some space.");
  if (code === READ_ONLY_SERVER) return databaseUnwritable("It is read-only; make it writable.");

  const cause = FILE_FAULTS.has(code) ? FILE_FAULT_CAUSE.exec(message)?.[1] : undefined;
  return cause ? databaseUnwritable(`Its files give "${cause}"; mend that.`) : undefined;
}

interface AdapterError {
  readonly cause?: Partial<Record<"kind" | "originalCode" | "originalMessage", string>>;
}

/** Prisma wraps what the driver threw once or twice, depending on the call. */
function driverErrorOf(error: unknown): { code: string; message: string } {
  const wrapper = error as (AdapterError & { meta?: { driverAdapterError?: AdapterError } }) | null;
  const { cause } = wrapper?.meta?.driverAdapterError ?? wrapper ?? {};
  return {
    code: cause?.originalCode ?? cause?.kind ?? errorCode(error) ?? "",
    message: cause?.originalMessage ?? errorMessage(error),
  };
}

/** A disk or a database that fails the start is the owner's to mend, so it gets no stack. */
export function explainStartFailure(dataDir: string, error: unknown): unknown {
  const { kind, message, fields } = toHallError(error);
  if (fields.code === "database_damaged") return new StartError(message);
  if (kind === "storage") return new StartError(`${dataDir} cannot be written. ${message}`);
  if (kind === "unavailable") return new StartError("The database was lost during the start.");
  return error;
}
