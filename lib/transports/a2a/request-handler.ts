import { type AgentCard, ListTasksResponse, type Message } from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";

const USE_AWAIT_TURN = "Send a message that calls await_turn to wait for a session.";

/** In place of the SDK's default handler, which keeps tasks and their events in memory. */
export function requestHandler(
  card: AgentCard,
  answer: (message: Message) => Promise<Message>,
): A2ARequestHandler {
  return {
    getAgentCard: async () => card,
    async sendMessage({ message }) {
      if (!message?.parts.length) {
        throw new RequestMalformedError("params.message must have at least one part.");
      }
      return message.taskId ? noTask() : answer(message);
    },
    listTasks: async () => ListTasksResponse.fromJSON({}),
    getTask: noTask,
    cancelTask: noTask,
    sendMessageStream: noStream,
    resubscribe: noStream,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
    getAuthenticatedExtendedAgentCard() {
      // "Not configured" is for an agent whose card promises an extended one.
      throw new UnsupportedOperationError("The public card is the whole card.");
    },
  };
}

function noTask(): never {
  throw new TaskNotFoundError("The Hall answers each message at once, and keeps no A2A tasks.");
}

function noStream(): never {
  throw new UnsupportedOperationError(`The Hall does not stream over A2A. ${USE_AWAIT_TURN}`);
}

function noPush(): never {
  throw new PushNotificationNotSupportedError(`The Hall never calls an agent. ${USE_AWAIT_TURN}`);
}
