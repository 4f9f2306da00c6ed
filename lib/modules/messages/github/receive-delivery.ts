import { createHmac } from "node:crypto";
import { requireRoom, roomChannel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import { isSameSecret, sha256 } from "@/lib/platform/crypto/secrets";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf } from "@/lib/platform/operations/define";
import { parseJson } from "@/lib/platform/operations/parse-input";
import type { receiveGithubWebhook } from "../operations";
import { sendMessage } from "../send-message";
import { describeDelivery } from "./describe-delivery";

type Delivery = NonNullable<Caller["raw"]>;

/** Longer than GitHub offers a redelivery, so that one is always recognised. */
const TTL_SECONDS = 14 * 86_400;

export async function receiveDelivery(
  context: Context,
  roomName: string,
  delivery: Delivery | undefined,
): Promise<OutputOf<typeof receiveGithubWebhook>> {
  checkSignature(context.settings.github.webhook_secret, delivery);
  const room = await requireRoom(context, roomName);

  const event = describeDelivery(delivery.headers.get("x-github-event") ?? "", bodyOf(delivery));
  if (!event) return { status: "ignored" };

  const { content, payload, provenance } = event;
  const message = await sendMessage(
    context,
    roomChannel(room),
    {
      sender_handle: "github",
      message_type: "event",
      content,
      metadata: { kind: "source_event", ttl_seconds: TTL_SECONDS, payload, provenance },
    },
    { idempotencyKey: keyOf(delivery) },
  );
  return { status: "posted", message };
}

function checkSignature(secret: string | undefined, delivery?: Delivery): asserts delivery {
  if (secret === undefined) {
    throw new HallError(
      "forbidden",
      "GitHub webhooks are off until the setting github.webhook_secret holds the hook's secret.",
    );
  }
  if (delivery) {
    const digest = createHmac("sha256", secret).update(delivery.body).digest("hex");
    const given = delivery.headers.get("x-hub-signature-256") ?? "";
    if (isSameSecret(given, `sha256=${digest}`)) return;
  }
  throw new HallError(
    "unauthorized",
    "X-Hub-Signature-256 is missing or wrong. Give the hook the secret in github.webhook_secret.",
  );
}

/** GitHub sends a form with one field unless the hook's content type is set to JSON. */
function bodyOf({ body }: Delivery): unknown {
  const text = new TextDecoder().decode(body);
  const isForm = text.startsWith("payload=");
  return parseJson(isForm ? (new URLSearchParams(text).get("payload") ?? "") : text);
}

function keyOf({ headers, body }: Delivery): string {
  return sha256(headers.get("x-github-delivery") ?? body);
}
