import type { Socket } from "node:net";

export interface Answer {
  readonly status: number;
  readonly header: (name: string) => string | undefined;
  readonly body: string;
}

/**
 * One HTTP/1.0 exchange, whose answer is simply everything until the connection closes. Loading
 * node:http would cost the hook a third of the time that it is allowed.
 */
export function postOnce(
  url: URL,
  headers: Readonly<Record<string, string>>,
  body: string,
  patienceMs: number,
): Promise<Answer> {
  const fields = { ...headers, host: url.host, "content-length": Buffer.byteLength(body) };
  const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);

  return new Promise((resolve, reject) => {
    const socket = connect(url);
    const giveUp = (): unknown => socket.destroy(new Error("The Hall did not answer in time."));
    setTimeout(giveUp, patienceMs).unref();

    let received = "";
    socket
      .setEncoding("utf8")
      .on("data", (text) => (received += text))
      .on("end", () => resolve(parseAnswer(received)))
      .on("error", reject)
      .write(`POST ${url.pathname} HTTP/1.0\r\n${head.join("")}\r\n${body}`);
  });
}

function connect({ protocol, hostname, port }: URL): Socket {
  const host = hostname.replace(/^\[|\]$/g, "");
  if (protocol === "http:") {
    return process.getBuiltinModule("node:net").connect({ host, port: Number(port || 80) });
  }
  const options = { host, servername: host, port: Number(port || 443) };
  return process.getBuiltinModule("node:tls").connect(options);
}

function parseAnswer(text: string): Answer {
  const [head = ""] = text.split("\r\n\r\n", 1);
  const [statusLine = "", ...lines] = head.split("\r\n");
  return {
    status: Number(statusLine.split(" ")[1]),
    header: (name) =>
      lines
        .find((line) => line.toLowerCase().startsWith(`${name}:`))
        ?.slice(name.length + 1)
        .trim(),
    body: text.slice(head.length).trim(),
  };
}
