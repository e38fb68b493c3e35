// A static file server on loopback, for `npx irscope`, `./x serve` and the browser tests.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export interface Server {
  /** Without a trailing slash. */
  readonly origin: string;
  close(): void;
}

/** Answers with the files in `folder`, as they are at the time of each request. */
export function files(folder: string): RequestListener {
  return sirv(folder, { dev: true, etag: true });
}

/** Listens on `port` of 127.0.0.1; port 0 is any free one. */
export async function listen(handler: RequestListener, port = 0): Promise<Server> {
  const server = createServer((request, response) => {
    // A page of another site could otherwise read the user's file, by pointing its own name at loopback.
    if (/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) handler(request, response);
    else response.writeHead(403).end("irscope answers only to 127.0.0.1 and localhost\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
