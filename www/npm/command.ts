// The `irscope [FILE]` command of the npm package: serves the playground, opened on a file.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import type { Release } from "../protocol/types.ts";
import { files, listen, type Server } from "./server.ts";

/** Drafts are stored per origin, so the same port each time finds them again. */
const USUAL_PORT = 8722;

const RELEASES: readonly Release[] = [22, 23];

const USAGE = `usage: irscope [FILE] [--view VIEW] [--llvm N] [--port N]

Serves the irscope playground on loopback, opened on FILE: LLVM IR as text or bitcode, or - for
standard input. Reloading the page reads the file again.

  --view VIEW  ids, metadata, uselist, bitcode, sccp, ipsccp or bool-to-int
  --llvm N     the release to follow, 22 or 23 (default: the one that FILE names or needs, or else 22)
  --port N     the port to listen on (default: ${USUAL_PORT}, or any free one if that is taken)`;

interface Call {
  readonly help: boolean;
  readonly file: string | undefined;
  readonly view: string | undefined;
  readonly llvm: string | undefined;
  readonly port: number | undefined;
}

/** Runs the command for the site in the folder `site`. */
export async function main(site: string): Promise<void> {
  let call: Call;
  try {
    call = parseCall();
  } catch (error) {
    fail(2, `${messageOf(error)}\n\n${USAGE}`);
    return;
  }
  try {
    console.log(call.help ? USAGE : `irscope is at ${await serve(site, call)}\nPress Ctrl+C to stop.`);
  } catch (error) {
    fail(1, messageOf(error));
  }
}

function parseCall(): Call {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: "boolean", short: "h" },
      view: { type: "string" },
      llvm: { type: "string" },
      port: { type: "string" },
    },
  });
  if (positionals.length > 1) throw new Error("give at most one file");
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) < 65536)) {
    throw new Error(`--port takes a number from 0 to 65535, not '${values.port}'`);
  }
  if (values.llvm !== undefined && !RELEASES.map(String).includes(values.llvm)) {
    throw new Error(`--llvm takes ${RELEASES.join(" or ")}, not '${values.llvm}'`);
  }
  const port = values.port === undefined ? undefined : Number(values.port);
  return { help: values.help ?? false, file: positionals[0], view: values.view, llvm: values.llvm, port };
}

/** Starts the server, and returns the address to open. */
async function serve(site: string, { file, view, llvm, port }: Call): Promise<string> {
  const query = new URLSearchParams(view === undefined ? {} : { view });
  if (llvm !== undefined) query.set("llvm", llvm);
  let handler = files(site);
  if (file !== undefined) {
    // Other users of this computer can reach loopback too, but cannot guess this path.
    const path = `input/${randomUUID()}/${encodeURIComponent(basename(file))}`;
    handler = withFile(`/${path}`, await reader(file), handler);
    query.set("src", path);
  }
  const { origin } = await (port === undefined ? listenAnywhere(handler) : listen(handler, port));
  return query.size > 0 ? `${origin}/?${query.toString()}` : `${origin}/`;
}

/** Reads the file once, so that a wrong name is reported before the server starts. */
async function reader(file: string): Promise<() => Promise<Buffer>> {
  const first = await (file === "-" ? buffer(process.stdin) : readFile(file));
  return file === "-" ? () => Promise.resolve(first) : () => readFile(file);
}

function withFile(path: string, read: () => Promise<Buffer>, others: RequestListener): RequestListener {
  return (request, response) => {
    if (request.url !== path) {
      others(request, response);
      return;
    }
    read().then(
      (bytes) => response.writeHead(200, { "Content-Type": "text/plain", "Cache-Control": "no-store" }).end(bytes),
      (error: unknown) => response.writeHead(404).end(messageOf(error)),
    );
  };
}

function listenAnywhere(handler: RequestListener): Promise<Server> {
  return listen(handler, USUAL_PORT).catch(() => listen(handler));
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function fail(status: number, message: string): void {
  console.error(`irscope: ${message}`);
  process.exitCode = status;
}
