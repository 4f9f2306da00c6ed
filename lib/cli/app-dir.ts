import path from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout or installed package. This code runs from `.build/cli/`. */
export const APP_DIR = path.resolve(fileURLToPath(import.meta.url), "../../..");
