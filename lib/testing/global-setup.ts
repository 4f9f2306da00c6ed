import { prepare } from "@/scripts/lib/prepare.mjs";

/** Tests in process start the built workers. */
export default async function setup() {
  await prepare({ pages: false });
}
