import type { LoadedSettings } from "@/lib/platform/config/load-settings";
import { SETTINGS, type Settings, showSettings, valueOf } from "@/lib/platform/config/settings";
import { HallError, StartError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";
import type { OutputOf } from "@/lib/platform/operations/define";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { configApplied } from "./events";
import type { Hall } from "./hall";
import { applyConfig, getConfig } from "./operations";

type Applied = OutputOf<typeof applyConfig>;

/** Has every server of the Hall read its own settings again, and reports on this one. */
async function applyEverywhere(hall: Hall): Promise<Applied> {
  const applied = applySettings(hall);
  if (hall.db.kind === "postgres") {
    await hall.bus.publish(configApplied.entry({}));
    // This server hears it too, and must have done so before the file can change again.
    await hall.bus.flush();
  }
  return applied;
}

export function followConfig(hall: Hall): void {
  hall.bus.subscribe({ types: [configApplied.type] }, () => {
    try {
      applySettings(hall);
    } catch (error) {
      hall.logger.warn(`The settings could not be applied here. ${errorMessage(error)}`);
    }
  });
}

function applySettings(hall: Hall): Applied {
  const before = { ...hall.settings };
  const { settings: after, sources } = rereadSettings(hall);
  const { server, database, embeddings } = before;
  // Every module's context holds this one object.
  Object.assign(hall.settings, { ...after, server, database, embeddings });
  for (const { key, section } of SETTINGS) {
    if (hall.settings[section] === after[section]) hall.sources[key] = sources[key];
  }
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

function rereadSettings(hall: Hall): LoadedSettings {
  try {
    return hall.readSettings();
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    throw new HallError("invalid", `${error.message} The old settings stay in force.`);
  }
}

export const configHandlers: Handlers<Hall> = [
  implement(getConfig, async (hall) => ({
    data_dir: hall.paths.data,
    settings: showSettings(hall.settings),
  })),

  implement(applyConfig, applyEverywhere),
];
