// The page's entry point. It offers the editor, the worker and the browser's services to the Rust app, then starts it.

import { asset } from "../../assets.ts";
import "../../offline/register.ts";
import * as drafts from "./drafts.ts";
import * as editor from "./editor/index.ts";
import * as engine from "./engine.ts";
import * as history from "./history.ts";
import * as page from "./page.ts";
import { installTooltips } from "./tooltips.ts";

page.applyTheme();
engine.start();
installTooltips();
Object.assign(globalThis, { irscopeHost: { drafts, editor, engine, history, page } });

try {
  const app = (await import(asset("irscope-app.js"))) as { default(source: object): Promise<unknown> };
  await app.default({ module_or_path: asset("irscope-app_bg.wasm") });
} catch (error) {
  document.body.textContent = `irscope could not start: ${String(error)}`;
}
