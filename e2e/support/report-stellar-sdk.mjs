// Preloaded into a server. The SDK is CommonJS, so even `import()` loads it through this hook.
import { createRequire } from "node:module";

const { extensions } = createRequire(import.meta.url);
const load = extensions[".js"];

extensions[".js"] = (module, file) => {
  if (file.includes("@stellar")) {
    extensions[".js"] = load;
    console.error("The Stellar SDK has loaded");
  }
  return load(module, file);
};
