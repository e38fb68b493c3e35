// The service worker. The page comes from the network while that answers, so a load gets the newest release. It names
// every other file by a hash of its content, so whichever page is served, no release can mix with another.

declare const self: ServiceWorkerGlobalScope;
/** Set by the build: the text of index.html, the files that it needs, and a hash of them all. */
declare const RELEASE: { readonly page: string; readonly files: string[]; readonly hash: string };

const { scope } = self.registration;
/** Several copies of the site may share an origin, and with it the caches. */
const PREFIX = `irscope ${scope} `;
const CACHE = PREFIX + RELEASE.hash;
/** How long the network may take over the page. */
const PATIENCE_MS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  // The release before this one stays, for the tabs that still run it.
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE).slice(0, -1);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function page(): Promise<Response> {
  try {
    const response = await fetch(`${scope}index.html`, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) });
    // Reading the body here puts it under the time limit too.
    if (response.ok) return new Response(await response.text(), { headers: response.headers });
  } catch {
    // The network is down, or hangs.
  }
  return new Response(RELEASE.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

const file = async (request: Request): Promise<Response> => (await caches.match(request.url)) ?? fetch(request);

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (event.request.method !== "GET") return;
  if (url === scope || url === `${scope}index.html`) event.respondWith(page());
  else if (url.startsWith(`${scope}assets/`)) event.respondWith(file(event.request));
});

export {};
