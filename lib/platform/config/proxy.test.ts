import { once } from "node:events";
import http from "node:http";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { nodeFetch } from "@/lib/agent-clients/reach/node-fetch";
import { useProxy } from "./proxy";

const asked = [];
const proxy = http.createServer((request, response) => response.end(`asked for ${request.url}`));
proxy.on("connect", ({ url, headers }, socket) => {
  asked.push([url, headers["proxy-authorization"]]);
  socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const address = `127.0.0.1:${proxy.address().port}`;

const direct = getGlobalDispatcher();
afterEach(() => setGlobalDispatcher(direct));
afterAll(() => {
  proxy.closeAllConnections();
  proxy.close();
});

const read = async (url) => (await fetch(url)).text();

test("an outside call is tunnelled or forwarded, and one to this machine is not", async () => {
  await useProxy({ HTTPS_PROXY: `http://me:pw@${address}`, http_proxy: address });

  await expect(read("https://hub.invalid/model")).rejects.toThrow();
  expect(asked).toEqual([["hub.invalid:443", `Basic ${btoa("me:pw")}`]]);
  expect(await read("http://llm.invalid/v1")).toBe("asked for http://llm.invalid/v1");
  expect(await read(`http://${address}/v1`)).toBe("asked for /v1");
});

test("the command line reaches a Hall on https through it too", async () => {
  vi.stubEnv("https_proxy", address);
  onTestFinished(() => vi.unstubAllEnvs());

  await expect(nodeFetch("https://hall.invalid/api/health", { method: "GET" })).rejects.toThrow();

  expect(asked.at(-1)[0]).toBe("hall.invalid:443");
});

test("a host in NO_PROXY is called directly", async () => {
  // This spelling of the test's own address is not taken for loopback.
  const url = `http://[::ffff:7f00:1]:${proxy.address().port}/v1`;

  await useProxy({ HTTP_PROXY: address });
  expect(await read(url)).toBe(`asked for ${url}`);
  await useProxy({ HTTP_PROXY: address, NO_PROXY: "corp.example, [::ffff:7f00:1]" });
  expect(await read(url)).toBe("asked for /v1");
});

test("a proxy that is no address gives a notice", async () => {
  expect(await useProxy({ HTTPS_PROXY: "http://" })).toContain("no proxy is used");
});
