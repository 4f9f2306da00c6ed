import { parentPort } from "node:worker_threads";
import { type Material, readFacts } from "./read-facts";

parentPort?.on("message", (material: Material) => {
  parentPort?.postMessage(JSON.stringify(readFacts(material)));
});
