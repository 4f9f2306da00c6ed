import path from "node:path";
import * as z from "zod";
import { provenanceSchema } from "@/lib/modules/messages/contract";
import { clip, oneLine } from "@/lib/platform/text/one-line";
import { concept, type Facts, type Statement } from "../facts";
import { isMediatorRecord, readAgreement } from "./read-agreement";
import { readBlocks } from "./read-blocks";
import { type Declared, readCitations, readDeclared } from "./read-citations";
import { readPhrases } from "./read-phrases";

export type Material = MemoryMaterial | MessageMaterial;

interface MemoryMaterial {
  readonly type: "memory";
  readonly ref: string;
  readonly text: string;
  readonly title: string | null;
  readonly tags: readonly string[];
  readonly declared?: Declared;
}

interface MessageMaterial {
  readonly type: "message";
  readonly ref: string;
  readonly text: string;
  readonly sender: string;
  readonly recipient: string | null;
  /** As JSON. */
  readonly metadata: string | null;
}

const MAX_NOTE_LENGTH = 250_000;
const MAX_LABEL_LENGTH = 100;
const MAX_STATEMENTS = 2000;

const metadataSchema = z.object({ provenance: z.array(provenanceSchema) });

/** What the rules find in one memory or message. */
export function readFacts(material: Material): Facts {
  const facts = material.type === "memory" ? readMemory(material) : readMessage(material);
  const distinct = new Map(facts.statements.map((one) => [JSON.stringify(one), one]));
  return {
    ...facts,
    label: clip(oneLine(facts.label), MAX_LABEL_LENGTH),
    statements: [...distinct.values()].slice(0, MAX_STATEMENTS),
  };
}

function readMemory({ ref: key, text, title, tags, declared }: MemoryMaterial): Facts {
  const blocks = readBlocks(clip(text, MAX_NOTE_LENGTH));
  const heading = (title ?? blocks.find(({ tag }) => tag === "h1")?.text)?.replaceAll("`", "");
  const name = clip(heading || path.posix.basename(key).replace(/[-_]/g, " "), MAX_LABEL_LENGTH);
  return {
    label: heading || key,
    aliases: declared?.aliases,
    statements: [
      ...tags.map((tag) => ({ relation: "tagged", to: concept(tag) })),
      ...readAgreement(blocks),
      ...(declared ? readDeclared(declared, text, path.posix.dirname(key)) : []),
      ...blocks.flatMap((block) => readCitations(block, path.posix.dirname(key))),
    ],
    phrases: isMediatorRecord(key, text) ? readPhrases(name, []) : readPhrases(name, blocks),
  };
}

function readMessage({ text, sender, recipient, metadata }: MessageMaterial): Facts {
  const blocks = readBlocks(text);
  const provenance = metadataSchema.safeParse(JSON.parse(metadata ?? "{}")).data?.provenance ?? [];
  const statements: Statement[] = [
    { from: { kind: "agent", name: sender }, relation: "sent" },
    ...provenance.map(({ type, ref: name, url }): Statement => ({
      relation: "derived_from",
      to:
        type === "message"
          ? { kind: type, name }
          : { kind: "reference", name, url: url ?? undefined },
    })),
    ...blocks.flatMap((block) => readCitations(block, ".")),
  ];
  if (recipient) statements.push({ relation: "sent_to", to: { kind: "agent", name: recipient } });
  return { label: oneLine(text) || `From ${sender}`, statements, phrases: readPhrases("", blocks) };
}
