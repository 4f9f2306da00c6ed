import path from "node:path";
import { clip, oneLine } from "@/lib/platform/text/one-line";
import type { ReadSource, Target } from "../facts";
import type { GraphNode } from "../graph";
import { agentId, conceptId } from "../node-ids";

export type Named = Pick<GraphNode, "id" | "kind" | "label" | "url">;

const MAX_NAME_LENGTH = 100;
const LEADING_NUMBER = /^(?:adr|rfc)?[-_ ]?(\d{1,5})(?![-_.]?\d)/i;

export function nodeOf({ type, ref, facts }: ReadSource): Named {
  return { id: `${type}:${ref}`, kind: type, label: facts.label };
}

/** Says which node a source means, given everything else that the room holds. */
export class TargetResolver {
  /** By key, name, title, or folder and number. Null where several answer to one. */
  private readonly known = new Map<string, ReadSource | null>();
  private readonly concepts = new Map<string, Named>();
  private messages = new Map<string, ReadSource>();

  constructor(readonly memories: readonly ReadSource[]) {
    for (const source of memories) {
      for (const alias of aliasesOf(source)) {
        this.known.set(alias, this.known.has(alias) ? null : source);
      }
    }
  }

  setMessages(messages: readonly ReadSource[]): void {
    this.messages = new Map(messages.map((message) => [message.ref, message]));
  }

  resolve(target: Target | undefined, source: ReadSource): Named | undefined {
    if (!target) return nodeOf(source);
    if (target.kind === "concept") return this.conceptNode(target.name);

    const folder = path.posix.dirname(source.ref);
    switch (target.kind) {
      case "agent":
        return { id: agentId(target.name), kind: "agent", label: target.name.replace(/^@?/, "@") };
      case "reference":
        return {
          id: `reference:${target.name}`,
          kind: "reference",
          label: target.name,
          url: target.url,
        };
      case "message": {
        const message = this.messages.get(fold(target.name));
        return message && nodeOf(message);
      }
      case "record":
        return this.find(`number ${folder}/${target.number}`, `number ${target.number}`);
      case "memory": {
        const { keys, name, orConcept } = target;
        const byName =
          name === undefined
            ? []
            : [`key ${folder}/${name}`, `name ${name}`, `alias ${name}`, `title ${name}`];
        const found = this.find(...keys.map((key) => `key ${key}`), ...byName);
        return found ?? (orConcept ? this.conceptNode(orConcept) : undefined);
      }
    }
  }

  private find(...aliases: string[]): Named | undefined {
    const found = aliases.map((alias) => this.known.get(fold(alias))).find(Boolean);
    return found ? nodeOf(found) : undefined;
  }

  private conceptNode(name: string): Named {
    let node = this.concepts.get(name);
    if (!node) {
      const label = clip(oneLine(name), MAX_NAME_LENGTH);
      this.concepts.set(name, (node = { id: conceptId(label), kind: "concept", label }));
    }
    return node;
  }
}

function aliasesOf({ ref, facts }: ReadSource): string[] {
  const name = path.posix.basename(ref);
  const digits = LEADING_NUMBER.exec(name)?.[1];
  const numbers = digits ? [`${path.posix.dirname(ref)}/${Number(digits)}`, Number(digits)] : [];
  const aliases = [`key ${ref}`, `name ${name}`, `title ${facts.label}`];
  const declared = (facts.aliases ?? []).map((alias) => `alias ${alias.replace(/^\/|\/$/g, "")}`);
  return [
    ...aliases,
    ...new Set(declared.map(fold)),
    ...numbers.map((number) => `number ${number}`),
  ].map(fold);
}

function fold(alias: string): string {
  return alias.normalize("NFC").toLowerCase();
}
