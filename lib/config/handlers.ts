import { implement } from "@/lib/operations/implement";
import { applyEverywhere } from "./apply-settings";
import { applyConfig, getConfig } from "./operations";
import { showSettings } from "./settings";

export const configHandlers = [
  implement(getConfig, async (hall) => ({
    data_dir: hall.paths.data,
    settings: showSettings(hall.settings),
  })),

  implement(applyConfig, applyEverywhere),
];
