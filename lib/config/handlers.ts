import { HallError } from "@/lib/errors/hall-error";
import { StartError } from "@/lib/errors/start-error";
import { implement } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";
import { applyConfig, getConfig } from "./operations";
import { SETTINGS, type Settings, showSettings, valueOf } from "./settings";

export const configHandlers = [
  implement(getConfig, async (hall) => ({
    data_dir: hall.paths.data,
    settings: showSettings(hall.settings),
  })),

  implement(applyConfig, async (hall) => {
    const before = hall.settings;
    const after = rereadSettings(hall);
    const { server, database, embeddings } = before;
    hall.settings = { ...after, server, database, embeddings };
    hall.logger.configure?.(hall.settings);

    const differing = (one: Settings, other: Settings): string[] =>
      SETTINGS.filter((setting) => valueOf(one, setting) !== valueOf(other, setting)).map(
        (setting) => setting.key,
      );
    return {
      applied: differing(before, hall.settings),
      needs_restart: differing(hall.settings, after),
    };
  }),
];

function rereadSettings(hall: Hall): Settings {
  try {
    return hall.readSettings();
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    throw new HallError("invalid", `${error.message} The old settings stay in force.`);
  }
}
