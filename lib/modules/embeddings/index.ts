export { modelDirIn } from "./download";
export { type EmbeddingsContext, type ModelStatus, openEmbeddings } from "./embedder";
export { loadEncoder } from "./load-encoder";
export { ModelProcess } from "./model-process";
