import { generateKeyPairSync, randomUUID } from "node:crypto";
import { Message, SendMessageRequest } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
} from "@a2a-js/sdk/client";
import { sign } from "@/lib/modules/sessions/table/signing/jws";

interface Options {
  fetchImpl?: typeof fetch;
  token?: string;
  /** Reads the card and speaks as a client of A2A 0.3 does. */
  isLegacy?: boolean;
}

/** An agent with a key of its own, on the A2A SDK's client. */
export class OutsideAgent {
  private readonly keys = generateKeyPairSync("ed25519");
  private session = "";

  private constructor(
    readonly client: Client,
    private readonly handle: string,
    private readonly token?: string,
  ) {}

  static async connect(url: string, handle: string, options: Options = {}) {
    const { fetchImpl = fetch, token, isLegacy = false } = options;
    const settings = { fetchImpl, legacyCompat: { enabled: isLegacy } };
    const factory = new ClientFactory({
      transports: [new JsonRpcTransportFactory(settings)],
      cardResolver: new DefaultAgentCardResolver(settings),
    });
    if (!isLegacy) return new OutsideAgent(await factory.createFromUrl(url), handle, token);

    const response = await fetchImpl(`${url}/.well-known/agent-card.json`);
    const { supportedInterfaces, ...oldCard } = await response.json();
    return new OutsideAgent(await factory.createFromAgentCard(oldCard), handle, token);
  }

  /** The answer's data part and text part. */
  async exchange(parts: object[]) {
    const message = { messageId: randomUUID(), role: "ROLE_USER", parts };
    const answer = await this.client.sendMessage(SendMessageRequest.fromJSON({ message }), {
      serviceParameters: this.token ? { authorization: `Bearer ${this.token}` } : {},
    });
    return Object.assign({}, ...(Message.toJSON(answer as Message) as { parts: object[] }).parts);
  }

  async send(data: object) {
    return (await this.exchange([{ data }])).data;
  }

  /** Throws on a refusal. */
  async call(tool: string, input: object) {
    const result = await this.send({ tool, input: { handle: this.handle, ...input } });
    if (result.error) throw Object.assign(new Error(result.error.detail), result.error);
    return result;
  }

  async join(room: string, fields: object = {}) {
    const public_key = this.keys.publicKey.export({ format: "jwk" });
    const seat = await this.call("session", { room, action: "join", public_key, ...fields });
    this.session = seat.session;
  }

  /** For the session that it last joined. */
  sign(payload: object, fields: object = {}) {
    const { session, handle: sender } = this;
    const event = { event_id: randomUUID(), type: "coalition.say", session, sender, payload };
    return sign({ ...event, ...fields }, this.keys.privateKey);
  }
}
