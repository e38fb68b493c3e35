// Starts the service worker. An embed stores nothing, and so has none.
export {};

if (!new URLSearchParams(location.search).has("embed")) {
  // The wait leaves the connection to the page's own download, which the worker then finds in the HTTP cache.
  setTimeout(() => void register(), 1000);
}

async function register(): Promise<void> {
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch {
    // Over plain HTTP or with storage blocked there is no worker, and the page works as long as it is online.
  }
}
