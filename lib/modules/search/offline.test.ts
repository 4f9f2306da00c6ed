import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { modelDirIn } from "@/lib/modules/embeddings";
import { downloadModel, findMissingFiles, MODEL_FILES } from "@/lib/modules/embeddings/download";
import { eventually, write } from "@/lib/modules/memory/testing/room-files";
import { settingsSchema } from "@/lib/platform/config/settings";
import { MODEL_DIR } from "@/lib/testing/data-folder";
import { useHall } from "@/lib/testing/use-hall";
import { searchMemories } from "./operations";

const realModel = modelDirIn(MODEL_DIR);
await downloadModel({
  hubUrl: settingsSchema.parse({}).embeddings.hub_url,
  modelDir: realModel,
  files: findMissingFiles(realModel),
  signal: new AbortController().signal,
  onProgress: () => {},
});

let isHubUp = false;
const hub = http.createServer((request, response) => {
  const file = path.join(realModel, request.url.split("/resolve/main/")[1]);
  if (request.url.startsWith("/altered/")) response.end("{}");
  else if (isHubUp) response.end(fs.readFileSync(file));
  else response.writeHead(503).end();
});
await once(hub.listen(0, "127.0.0.1"), "listening");

const models = fs.mkdtempSync(path.join(os.tmpdir(), "mycelium-models-"));
afterAll(() => {
  hub.close();
  fs.rmSync(models, { recursive: true });
});
const app = useHall({
  MYCELIUM_MODEL_DIR: models,
  HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
});

test("without the model search is by keyword and says so, and vectors follow when it can be had", async () => {
  const room = await app.newRoom();
  await write(app, room, "a", "We keep our data in PostgreSQL.");
  const search = (query) => app.call(searchMemories, { room: room.name, query, mode: "semantic" });

  expect(await search("postgresql")).toMatchObject({
    mode: "keyword",
    notice: expect.stringContaining("503"),
    results: [{ memory: { key: "a" }, similarity: null }],
  });
  expect(await app.hall.search.status()).toMatchObject({
    embeddings: "unavailable",
    reason: expect.stringContaining(models),
  });
  expect(await app.hall.embeddings.embed("anything")).toBeUndefined();
  expect(await app.hall.db.prisma.passage.count()).toBe(0);

  isHubUp = true;
  await eventually(async () =>
    expect(await app.hall.search.status()).toEqual({ embeddings: "ready", index_pending: 0 }),
  );
  expect(await search("database")).toMatchObject({ mode: "semantic", total: 1 });
  expect(app.logged).toContainEqual(
    expect.stringMatching(/^Downloading the embedding model: .* MB$/),
  );
});

test("a file that does not match its checksum is not saved", async () => {
  const modelDir = path.join(models, "altered");
  const download = downloadModel({
    hubUrl: `http://127.0.0.1:${hub.address().port}/altered`,
    modelDir,
    files: [MODEL_FILES.tokenizer],
    signal: new AbortController().signal,
    onProgress: () => {},
  });

  await expect(download).rejects.toThrow("tokenizer.json does not match its checksum");
  expect(fs.existsSync(modelDir)).toBe(false);
});

test("a damaged model is fetched again", async () => {
  isHubUp = true;
  await app.restart(() => {
    fs.cpSync(realModel, modelDirIn(models), { recursive: true });
    fs.truncateSync(path.join(modelDirIn(models), MODEL_FILES.weights), 1000);
  });
  await eventually(async () =>
    expect(await app.hall.embeddings.embed("anything")).toHaveLength(384),
  );
});
