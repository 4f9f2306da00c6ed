import { prepare } from "./lib/prepare.mjs";

await prepare({ pages: !process.argv.includes("--no-pages") });
