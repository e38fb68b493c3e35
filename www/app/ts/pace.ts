// Long work on the main thread is cut into slices, so that the page answers input while a large file opens.

const SLICE_MS = 12;

/** Returns a function to await inside a long loop. It yields to the browser once a slice is used up. */
export function pacer(): () => Promise<void> {
  let started = performance.now();
  return async () => {
    if (performance.now() - started < SLICE_MS) return;
    // A message, unlike a timer, is not throttled in a background tab.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    started = performance.now();
  };
}
