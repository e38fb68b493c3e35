// Times what an input event leads to, up to the end of the browser frame that paints the last of it.
import type { Page } from "@playwright/test";
import { setTimeout } from "node:timers/promises";

/** The page counts as finished once it has been idle and unchanged for so long. */
const QUIET_MS = 150;
const FRAME_MS = 1000 / 60;

let timed = 0;

/** `act` causes an `event`. `done` is a selector, of the page or the editor, that matches only once its result is there. */
export async function timeToScreen(page: Page, event: string, done: string, act: () => Promise<void>): Promise<number> {
  const watch = await page.evaluateHandle(
    ({ event, done, quiet }) => {
      const roots = [document.body, document.querySelector(".editor")?.shadowRoot ?? document.body];
      let [start, painted, changed] = [NaN, NaN, false];
      addEventListener(event, ({ timeStamp }) => (start = timeStamp), { once: true, capture: true });
      const changes = new MutationObserver(() => (changed = true));
      for (const root of roots) {
        changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      }

      // A resize is reported after a frame's scripts and layout. A message sent then arrives after its paint.
      const probe = document.documentElement.appendChild(document.createElement("div"));
      probe.style.cssText = "position: fixed; top: 0; height: 1px; contain: strict";
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => (painted = performance.now());
      const frames = new ResizeObserver(() => {
        if (changed) port2.postMessage(null);
        changed = false;
      });
      frames.observe(probe);

      const isBusy = (): boolean =>
        changed ||
        !(performance.now() - painted > quiet && painted > start) ||
        !roots.some((root) => root.querySelector(done)) ||
        document.querySelector("[aria-busy=true], .graph-status:not([hidden])") !== null;
      const time = (async () => {
        for (let frame = 0; isBusy(); frame++) {
          probe.style.width = `${String(1 + (frame % 2))}px`;
          await new Promise(requestAnimationFrame);
        }
        for (const observer of [changes, frames]) observer.disconnect();
        probe.remove();
        return painted - start;
      })();
      return { time };
    },
    { event, done, quiet: QUIET_MS },
  );
  // The last measurement ended with a frame. Without this wait, every event would come at the same point between two.
  await setTimeout(((timed++ * 0.618) % 1) * FRAME_MS);
  await act();
  return watch.evaluate(({ time }) => time);
}
