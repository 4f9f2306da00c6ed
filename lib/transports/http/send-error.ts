import { maxHeaderSize, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { formatBytes } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode } from "@/lib/platform/errors/system-error";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import { API_HEADERS } from "./serve-operation";

/** Refuses a request that no route has answered. */
export function sendError(response: ServerResponse, error: unknown): void {
  const { status, body } = toHallError(error);
  response.writeHead(status, { ...API_HEADERS, "content-type": "application/json" });
  response.end(JSON.stringify(body));
}

/** Gives the Hall's error shape to a request that Node refuses before any handler sees it. */
export function refuseUnparsed(error: Error, socket: Duplex): void {
  const code = errorCode(error) ?? "";
  if (!code.startsWith("HPE_") || !socket.writable) return void socket.destroy();

  const { status, body } =
    code === "HPE_HEADER_OVERFLOW"
      ? new HallError(
          "too_large",
          `The address and headers are larger than the limit of ${formatBytes(maxHeaderSize)}.`,
        )
      : new HallError(
          "invalid",
          "The request is not valid HTTP. Percent-encode its address and headers.",
        );
  const json = JSON.stringify(body);
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    "content-type: application/json",
    `content-length: ${Buffer.byteLength(json)}`,
    "connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${json}`, () => socket.destroy());
}
