import * as z from "zod";
import { isRoomName } from "@/lib/modules/rooms/contract";
import { findStranger, type Migration } from "@/lib/platform/db/migrate";
import { HallError } from "@/lib/platform/errors/hall-error";
import { version } from "@/package.json";
import type { Contents } from "./operations";

export const MANIFEST_FILE = "manifest.json";

/** `format_version` rises when an earlier reader would misread the archive. A new table does not raise it. */
export const THIS_VERSION = {
  format: "mycelium-hall-backup",
  format_version: 1,
  app_version: version,
} as const;

/** What every format, earlier or later, says of itself. */
const originSchema = z.object({
  format: z.literal(THIS_VERSION.format),
  format_version: z.int().min(1),
  app_version: z.string().regex(/^\d+\.\d+\.\d+[\w.+-]{0,40}$/),
});

const manifestSchema = originSchema.extend({
  created_at: z.iso.datetime(),
  /** Set where it holds the database alone, for `mycelium recover`. */
  is_snapshot: z.literal(true).optional(),
  /** The schema that the rows have. */
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  tables: z.array(z.object({ name: z.string().regex(/^\w+$/), rows: z.int() })),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^\d+$/) })),
  files: z.array(z.object({ path: z.string(), sha256: z.string() })),
  rooms: z.array(z.string().refine(isRoomName)),
  /** Paths in the rooms that are neither a file nor a folder. */
  left_out: z.array(z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function parseManifest(text: string, known: readonly Migration[]): Manifest {
  const json = parseJson(text);
  const origin = originSchema.safeParse(json).data;
  if (!origin) throw damaged(`its ${MANIFEST_FILE} is not that of a Mycelium Hall backup`);
  if (origin.format_version > THIS_VERSION.format_version || isLater(origin.app_version)) {
    throw fromNewerVersion(`version ${origin.app_version}, format ${origin.format_version}`);
  }

  const manifest = manifestSchema.safeParse(json).data;
  if (!manifest) throw damaged(`its ${MANIFEST_FILE} is incomplete`);
  const stranger = findStranger(manifest.migrations, known);
  if (stranger) throw fromNewerVersion(`migration ${stranger.name}`);
  return manifest;
}

export function contentsOf({ created_at, rooms, files, tables }: Manifest): Contents {
  return {
    created_at,
    rooms: rooms.length,
    files: files.filter(({ path }) => path.startsWith("rooms/")).length,
    rows: tables.reduce((sum, { rows }) => sum + rows, 0),
  };
}

export function damaged(reason: string): HallError {
  return new HallError(
    "invalid",
    `The backup cannot be used: ${reason}. Nothing was changed. Copy it again, or use another.`,
    { code: "damaged_backup" },
  );
}

function fromNewerVersion(sign: string): HallError {
  return new HallError(
    "conflict",
    `The backup was written by a newer version of Mycelium Hall (${sign}); this is ${version}. ` +
      "Nothing was changed. Update this copy and try again.",
    { code: "newer_version" },
  );
}

function isLater(other: string): boolean {
  const [theirs = "", ours = ""] = [other, version].map((text) => text.replace(/[-+].*/, ""));
  return theirs.localeCompare(ours, "en", { numeric: true }) > 0;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
