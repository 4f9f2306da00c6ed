import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod";

const id = z.union([z.string(), z.number()]).transform(String);
const documentSchema = z.object({ id, title: z.string().nullish(), text: z.string() });
const querySchema = z.object({ text: z.string(), relevant: z.array(id) });

export interface DataSet {
  readonly name: string;
  readonly documents: z.output<typeof documentSchema>[];
  readonly queries: z.output<typeof querySchema>[];
}

/** From `corpus.jsonl` and `queries.jsonl`, either of which may be gzipped. */
export function readDataSet(dir: string): DataSet {
  const queries = readLines(dir, "queries.jsonl", querySchema);
  return {
    name: path.basename(path.resolve(dir)),
    documents: readLines(dir, "corpus.jsonl", documentSchema),
    queries: queries.filter(({ relevant }) => relevant.length > 0),
  };
}

function readLines<Line>(dir: string, name: string, schema: z.ZodType<Line>): Line[] {
  const file = [name, `${name}.gz`].map((each) => path.join(dir, each)).find(fs.existsSync);
  if (!file) throw new Error(`${dir} has no ${name} or ${name}.gz; see docs/search.md.`);

  const bytes = fs.readFileSync(file);
  const text = new TextDecoder().decode(file.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  return text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => schema.parse(JSON.parse(line)));
}
