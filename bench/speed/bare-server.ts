import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import next from "next";

// A program of its own: Next on the same build, with nothing of the Hall but, if named, its database.
const [dir, databaseDir] = process.argv.slice(2);

const database = databaseDir && (await PGlite.create(databaseDir, { extensions: { vector } }));
const app = next({ dir });
await app.prepare();
const handle = app.getRequestHandler();
const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  void handle(request, response);
});
await once(server.listen(0, "127.0.0.1"), "listening");
process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);

await once(process, "disconnect");
if (database) await database.close();
process.exit();
