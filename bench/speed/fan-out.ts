import { createParser } from "eventsource-parser";
import { POST_LIMIT, postMessage } from "./calls";
import { Connection } from "./connection";
import { ROOM_PATH } from "./fill-room";
import type { Measure } from "./stage";

const READERS = 200;

/** From just before a message is posted until a reader has parsed it, over every reader. */
export const FAN_OUT: Measure = {
  name: `A message reaches ${READERS} readers, p95`,
  baseline: "empty route",
  limit: POST_LIMIT,
  async take(stage) {
    const readers = new Connection(stage.hall.url);
    let onArrival = (): void => {};
    for (let reader = 0; reader < READERS; reader++) {
      const parser = createParser({
        onEvent: ({ data }) => data.includes('"message_type"') && onArrival(),
      });
      const stream = await readers.open("GET", `${ROOM_PATH}/messages/stream`);
      stream.setEncoding("utf8").on("data", parser.feed);
      // Closing the connection, below, is what ends it.
      stream.on("error", () => {});
    }

    const deliver = async (turn: number): Promise<number[]> => {
      const delays: number[] = [];
      const startedAt = performance.now();
      const delivered = new Promise<void>((resolve) => {
        onArrival = () => delays.push(performance.now() - startedAt) === READERS && resolve();
      });
      await Promise.all([postMessage(stage, turn), delivered]);
      return delays;
    };
    const plan = { blocks: 5, turns: 20, share: 0.95 };
    return stage.compare(deliver, plan).finally(() => readers.close());
  },
};
