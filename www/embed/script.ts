// embed.js. It is a classic script, because a module from another origin would need CORS headers.
import { defineElement } from "./element.ts";

if (!(document.currentScript instanceof HTMLScriptElement)) {
  throw new Error('irscope: load embed.js with a plain <script src="…">, without type="module"');
}
defineElement(new URL(".", document.currentScript.src));
