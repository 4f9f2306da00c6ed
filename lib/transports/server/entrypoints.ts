import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { routeFolderOf } from "@/lib/platform/operations/path";

type Entrypoint = (
  request: IncomingMessage,
  response: ServerResponse,
  context: { requestMeta: { relativeProjectDir: string } },
) => Promise<void>;

const load = createRequire(import.meta.url);

/**
 * Calls the built route handlers as Next's deployment adapters do. A call's route is known by the
 * time it is admitted, and Next would take longer to find it again than a small call takes to answer.
 */
export class Entrypoints {
  private readonly loaded = new Map<string, Promise<{ handler: Entrypoint }>>();
  private readonly relativeProjectDir: string;

  constructor(private readonly appDir: string) {
    load("next/dist/build/adapter/setup-node-env.external");
    this.relativeProjectDir = path.relative(process.cwd(), appDir);
  }

  async call(template: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const loading = this.loaded.get(template) ?? load(this.fileOf(template));
    this.loaded.set(template, loading);
    const { handler } = await loading;
    const { relativeProjectDir } = this;
    await handler(request, response, { requestMeta: { relativeProjectDir } });
  }

  private fileOf(template: string): string {
    return path.join(this.appDir, ".next/server/app", routeFolderOf(template), "route.js");
  }
}
