export { getModelUsage, modelUsed, probeModel, type Source, sourceSchema } from "./operations";
