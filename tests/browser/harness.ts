// The browser tests' fixtures. The site in dist/ is served under a sub-path, which is the base URL, and a
// test fails if any of its pages logs an error or asks for anything from another origin.
import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from "@playwright/test";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { files, listen } from "../../www/npm/server.ts";

export { expect };

export const SUB_PATH = "/some/sub-path/";

/** The path of one of LLVM 22's tools. */
export function llvm(tool: string): string {
  return process.env.LLVM_BIN ? join(process.env.LLVM_BIN, tool) : `${tool}-22`;
}

/** Answers with the files of `folder`, under SUB_PATH alone. */
export function underSubPath(folder: string): RequestListener {
  const serve = files(folder);
  return (request, response) => {
    if (request.url?.startsWith(SUB_PATH)) {
      request.url = request.url.slice(SUB_PATH.length - 1);
      serve(request, response);
    } else {
      response.writeHead(404).end();
    }
  };
}

class Watch {
  readonly origins = new Set<string>();
  private readonly problems: string[] = [];
  private readonly allowed: RegExp[] = [];

  /** Expects errors that match `pattern`, in a test that provokes them. */
  allow(pattern: RegExp): void {
    this.allowed.push(pattern);
  }

  observe(context: BrowserContext): void {
    context.on("weberror", (error) => this.problems.push(`uncaught: ${error.error().message}`));
    context.on("console", (message) => {
      const { url } = message.location();
      // The browser asks for this on its own, of host pages that name no icon.
      if (message.type() === "error" && !url.endsWith("/favicon.ico")) {
        this.problems.push(`console: ${message.text()} (${url})`);
      }
    });
    context.on("request", (request) => {
      const { protocol, origin, href } = new URL(request.url());
      if (protocol.startsWith("http") && !this.origins.has(origin)) this.problems.push(`request: ${href}`);
    });
  }

  unexpected(): string[] {
    return this.problems.filter((problem) => !this.allowed.some((pattern) => pattern.test(problem)));
  }
}

interface Fixtures {
  watch: Watch;
  /** Opens a page that shares no storage with any other. */
  freshPage: (options?: BrowserContextOptions) => Promise<Page>;
  /** Starts a server on another origin that pages may use, and returns that origin. */
  serve: (handler: RequestListener) => Promise<string>;
}

export const test = base.extend<Fixtures, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await listen(underSubPath("dist"));
      await use(server.origin + SUB_PATH);
      server.close();
    },
    { scope: "worker" },
  ],

  baseURL: ({ site }, use) => use(site),

  watch: async ({ site }, use) => {
    const watch = new Watch();
    watch.origins.add(new URL(site).origin);
    await use(watch);
    expect(watch.unexpected(), "errors and requests to other origins").toEqual([]);
  },

  context: async ({ context, watch }, use) => {
    watch.observe(context);
    await use(context);
  },

  freshPage: async ({ browser, watch }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      watch.observe(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },

  serve: async ({ watch }, use) => {
    const closers: (() => void)[] = [];
    await use(async (handler) => {
      const server = await listen(handler);
      closers.push(() => server.close());
      watch.origins.add(server.origin);
      return server.origin;
    });
    for (const close of closers) close();
  },
});
