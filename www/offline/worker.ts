// The service worker. It keeps one whole release, and serves it only when the network fails. So a load that is online
// always gets the newest release, and one that is offline never gets a mix of two.

declare const self: ServiceWorkerGlobalScope;
/** Set by the build: the playground's files, and a hash of them all. */
declare const RELEASE: { readonly files: readonly string[]; readonly hash: string };

const { scope } = self.registration;
/** Several copies of the site may share an origin, and with it the caches. */
const PREFIX = `irscope ${scope} `;
const CACHE = PREFIX + RELEASE.hash;
const FILES = new Set(RELEASE.files.map((file) => scope + file));

/** File names stay the same from release to release, so the HTTP cache must be asked to check. */
const fresh = (url: string): Request => new Request(url, { cache: "no-cache" });

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll([...FILES].map(fresh));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(url: string): Promise<Response> {
  const response = await fetch(fresh(url)).catch(() => Response.error());
  return response.ok ? response : ((await caches.match(url, { cacheName: CACHE })) ?? response);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  // The page is kept under its folder's name, since some hosts redirect `index.html` there.
  const url = origin + pathname.replace(/\/index\.html$/, "/");
  if (event.request.method === "GET" && FILES.has(url)) event.respondWith(answer(url));
});

export {};
