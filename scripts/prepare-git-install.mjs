// npm runs `prepare` after every install in a checkout, where `npm start` builds what it needs.
// It is also the only script that npm runs before it packs a git URL, and only then is there work.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./lib/run.mjs";

const isNpmsClone = /cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(ROOT);

if (isNpmsClone) {
  // npm installs the clone's dependencies, which runs this once, and then runs it again to pack.
  if (process.env.INIT_CWD !== ROOT) await import("./pack.mjs");
  else undoGlobalLink();
}

/**
 * Under `--global`, npm installs no dependencies in the clone and links the clone itself into the
 * global folder. It would then unpack through that link, and delete the clone. The link also
 * pulls the folder from under any dependency that is being unpacked into it, which is why
 * package.json bundles one small dependency: npm unpacks such a package first, and alone.
 */
function undoGlobalLink() {
  const { npm_config_global_prefix: prefix = "", npm_package_name: name = "" } = process.env;
  const link = path.join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(link) || realpathSync(link) !== ROOT) return;
  unlinkSync(link);
  mkdirSync(link);
}
