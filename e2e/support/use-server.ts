import { afterAll, beforeAll } from "vitest";
import { TestServer } from "./test-server";

/** One server for the enclosing file or `describe`. */
export function useServer(env: Record<string, string> = {}): TestServer {
  const server = new TestServer(env);
  beforeAll(() => server.start());
  afterAll(() => server.dispose());
  return server;
}
