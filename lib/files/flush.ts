import { fsync } from "node:fs";
import { promisify } from "node:util";

/** The one step of a write that waits for the disk, and so is worth a trip to the thread pool. */
export const flush = promisify(fsync);
