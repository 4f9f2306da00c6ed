import { ApiError, type Client, createClient } from "@/lib/transports/client/client";
import { wordFields } from "./word-fields";

/** Calls as a person, so that looking at the Hall never counts as a sighting. */
const asPerson = createClient({ baseUrl: "", identity: { door: "ui", isPerson: true } });

/** A refusal's `message` is worded for a form, and its `body` is as the Hall sent it. */
export const client: Client = {
  ...asPerson,
  call: (...call) =>
    asPerson.call(...call).catch((error: unknown) => {
      if (error instanceof ApiError) error.message = wordFields(error.message, error.body.fields);
      throw error;
    }),
};

export function isRefusal(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}
