import type { Change } from "@/lib/bus/log-entry";
import { HallError } from "@/lib/errors/hall-error";
import { StartError } from "@/lib/errors/start-error";
import { errorMessage } from "@/lib/errors/system-error";
import type { OutputOf } from "@/lib/operations/define";
import type { Hall } from "@/lib/runtime/hall";
import type { applyConfig } from "./operations";
import { SETTINGS, type Settings, valueOf } from "./settings";

type Applied = OutputOf<typeof applyConfig>;

const CONFIG_APPLIED: Change = { type: "config_applied" };

/** Has every server of the Hall read its own settings again, and reports on this one. */
export async function applyEverywhere(hall: Hall): Promise<Applied> {
  const applied = applySettings(hall);
  if (hall.db.kind === "postgres") {
    await hall.bus.publish({ item: CONFIG_APPLIED });
    // This server hears it too, and must have done so before the file can change again.
    await hall.bus.flush();
  }
  return applied;
}

export function followConfig(hall: Hall): void {
  const announcement = JSON.stringify(CONFIG_APPLIED);
  hall.bus.subscribe({}, ({ data }) => {
    try {
      if (data === announcement) applySettings(hall);
    } catch (error) {
      hall.logger.warn(`The settings could not be applied here. ${errorMessage(error)}`);
    }
  });
}

function applySettings(hall: Hall): Applied {
  const before = hall.settings;
  const after = rereadSettings(hall);
  const { server, database, embeddings } = before;
  hall.settings = { ...after, server, database, embeddings };
  hall.logger.configure?.(hall.settings);

  return {
    applied: differing(before, hall.settings),
    needs_restart: differing(hall.settings, after),
  };
}

function differing(one: Settings, other: Settings): string[] {
  return SETTINGS.filter((setting) => valueOf(one, setting) !== valueOf(other, setting)).map(
    (setting) => setting.key,
  );
}

function rereadSettings(hall: Hall): Settings {
  try {
    return hall.readSettings();
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    throw new HallError("invalid", `${error.message} The old settings stay in force.`);
  }
}
