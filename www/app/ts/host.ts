// The page's entry point. It offers the editor, the worker and the browser's services to the Rust app, then starts it.

import "../../offline/register.ts";
import * as drafts from "./drafts.ts";
import * as editor from "./editor/index.ts";
import * as engine from "./engine.ts";
import * as page from "./page.ts";
import { installTooltips } from "./tooltips.ts";

page.applyTheme();
engine.start();
installTooltips();
Object.assign(globalThis, { irscopeHost: { drafts, editor, engine, page } });

try {
  const app = (await import(new URL("irscope-app.js", import.meta.url).href)) as { default(): Promise<unknown> };
  await app.default();
} catch (error) {
  document.body.textContent = `irscope could not start: ${String(error)}`;
}
