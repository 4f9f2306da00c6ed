import { maxHeaderSize, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { formatBytes } from "@/lib/config/limits";
import { HallError } from "@/lib/errors/hall-error";
import { errorCode } from "@/lib/errors/system-error";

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
