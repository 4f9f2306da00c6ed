import { parentPort } from "node:worker_threads";
import { mediate } from "./mediate";
import type { Situation } from "./situation";

parentPort?.on("message", (situation: Situation) => {
  parentPort?.postMessage(mediate(situation));
});
