import { backUp, contentsOf, readManifest, recover, restore } from "@/lib/modules/backup";
import { verifyEpisode } from "@/lib/modules/sessions";

/**
 * What the command line does to files with no server. It is built with the server, as
 * `.build/offline.mjs`, so that other commands need not load the database's code.
 */
export const offline = { backUp, restore, recover, readManifest, contentsOf, verifyEpisode };

export type Offline = typeof offline;
