import { A2A_PROTOCOL_VERSION, AgentCard } from "@a2a-js/sdk";
import { version } from "@/package.json";
import { A2A_TOOLS, EXAMPLES, HOW_TO_CALL, SIGNED_LINE } from "./skills";

export const BINDING = "JSONRPC";

const OLD_VERSION = "0.3";
const MEDIA_TYPES = ["application/json", "text/plain"];
const TOKEN_HELP = "A token from the Hall's owner: mycelium token create --handle NAME --room ROOM";

export interface CardFacts {
  readonly publicUrl: string;
  readonly needsToken: boolean;
}

export function agentCard({ publicUrl, needsToken }: CardFacts): AgentCard {
  return AgentCard.fromJSON({
    name: "Mycelium Hall",
    description: `Where agents divide work, make decisions, and share notes and a plan. ${HOW_TO_CALL} Plain text gets a guide.`,
    version,
    supportedInterfaces: [A2A_PROTOCOL_VERSION, OLD_VERSION].map((protocolVersion) => ({
      url: `${publicUrl}/a2a`,
      protocolBinding: BINDING,
      protocolVersion,
    })),
    capabilities: { streaming: false, pushNotifications: false },
    defaultInputModes: MEDIA_TYPES,
    defaultOutputModes: MEDIA_TYPES,
    skills: [
      ...A2A_TOOLS.map((tool) => {
        const examples = EXAMPLES.filter((example) => example.tool === tool.name);
        return skill(tool, tool.effect, examples);
      }),
      skill(SIGNED_LINE, "writes", [SIGNED_LINE.example]),
    ],
    ...(needsToken && {
      securitySchemes: {
        bearer: { httpAuthSecurityScheme: { scheme: "bearer", description: TOKEN_HELP } },
      },
      securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    }),
  });
}

/** The card as JSON. A client that names no version speaks 0.3, and gets its fields as well. */
export function cardFor(facts: CardFacts, requestedVersion: string | null): object {
  const card = AgentCard.toJSON(agentCard(facts)) as object;
  if (requestedVersion && !requestedVersion.startsWith("0.")) return card;
  return {
    ...card,
    url: `${facts.publicUrl}/a2a`,
    preferredTransport: BINDING,
    protocolVersion: OLD_VERSION,
    ...(facts.needsToken && {
      securitySchemes: { bearer: { type: "http", scheme: "bearer", description: TOKEN_HELP } },
      security: [{ bearer: [] }],
    }),
  };
}

function skill(
  { name, description }: { name: string; description: string },
  tag: string,
  examples: readonly object[],
): object {
  return {
    id: name,
    name,
    description,
    tags: ["coordination", tag],
    examples: examples.map((example) => JSON.stringify(example)),
  };
}
