// `<irscope-playground>`: the playground in another page.
//
// The element wraps an iframe, which keeps the host's styles, keys and storage apart from the playground's and lets
// the worker load from the site's own origin. Until it nears the viewport it shows its content, the plain IR.

const TAG = "irscope-playground";

/** Attributes that become the page's parameters of the same name. */
const PARAMETERS = ["view", "llvm", "profile", "function", "step", "theme", "example"];

const STYLE = `
  :host { display: block; margin-block: 1em; }
  :host([hidden]) { display: none; }
  slot { display: block; overflow-x: auto; font-family: monospace; }
  slot.bare { white-space: pre; }
  iframe { display: block; width: 100%; height: 420px; max-height: 90vh; border: 1px solid #8885; border-radius: 8px; }
  iframe { box-sizing: border-box; }
  @media screen { iframe + slot { display: none; } }
  @media print { iframe { display: none; } }
`;

/** Defines `<irscope-playground>`, unless it is defined already. `site` is the address of a copy of the site. */
export function defineElement(site: string | URL): void {
  if (customElements.get(TAG)) return;
  const page = new URL(site, document.baseURI);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);

  class Playground extends HTMLElement {
    static readonly observedAttributes = [...PARAMETERS, "editable", "src", "permalink"];

    readonly #plain = document.createElement("slot");
    readonly #sight = new IntersectionObserver((entries) => this.#seen(entries), { rootMargin: "100px" });
    /** The iframe, or a message in its place. */
    #shown: HTMLElement | undefined;
    #visit: AbortController | undefined;

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(this.#plain);
      this.#plain.addEventListener("slotchange", () => this.#plain.classList.toggle("bare", !this.firstElementChild));
    }

    connectedCallback(): void {
      // While the document is being parsed, the content may not all be here.
      if (document.readyState !== "loading") this.#sight.observe(this);
      else addEventListener("DOMContentLoaded", () => this.#sight.observe(this), { once: true });
    }

    disconnectedCallback(): void {
      this.#sight.disconnect();
      this.#unload();
    }

    attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
      if (!this.#shown || before === after) return;
      this.#unload();
      this.#sight.observe(this);
    }

    #seen(entries: readonly IntersectionObserverEntry[]): void {
      if (this.#shown || !entries.some((entry) => entry.isIntersecting)) return;
      this.#sight.disconnect();
      const frame = document.createElement("iframe");
      frame.title = this.title || "irscope: LLVM IR, step by step";
      frame.allow = "clipboard-write";
      frame.src = addressOf(this, page);
      const { signal } = (this.#visit = new AbortController());
      addEventListener("message", (event: MessageEvent<Message>) => this.#hear(frame, event), { signal });
      this.#show(frame);
    }

    #hear(frame: HTMLIFrameElement, { source, origin, data }: MessageEvent<Message>): void {
      if (source !== frame.contentWindow || origin !== page.origin) return;
      if (data?.irscope === "height") {
        frame.style.height = `${Math.ceil(data.height) + frame.offsetHeight - frame.clientHeight}px`;
      } else if (data?.irscope === "ready" && !this.hasAttribute("permalink") && !this.hasAttribute("example")) {
        sourceOf(this).then(
          (text) => frame.contentWindow?.postMessage({ irscope: "source", text }, page.origin),
          (error: Error) => frame.isConnected && this.#show(problem(this, error)),
        );
      }
    }

    #show(element: HTMLElement): void {
      this.#shown?.remove();
      this.#shown = element;
      this.#plain.before(element);
    }

    #unload(): void {
      this.#visit?.abort();
      this.#shown?.remove();
      this.#shown = undefined;
    }
  }

  customElements.define(TAG, Playground);
}

type Message = { irscope: "ready" } | { irscope: "height"; height: number } | null;

function addressOf(element: Element, page: URL): string {
  const url = new URL(page);
  url.searchParams.set("embed", "1");
  url.searchParams.set("editable", String((element.getAttribute("editable") ?? "false") !== "false"));
  for (const name of PARAMETERS) {
    const value = element.getAttribute(name);
    if (value !== null) url.searchParams.set(name, value);
  }
  // Only the fragment counts, so a link to any copy of the site opens in this one.
  url.hash = element.getAttribute("permalink")?.replace(/^[^#]*#/, "") ?? "";
  return url.href;
}

/** The host page fetches `src`, so that it may be relative and needs no CORS headers. */
async function sourceOf(element: Element): Promise<string | Uint8Array> {
  const src = element.getAttribute("src");
  if (src === null)
    return dedent((element.querySelector("pre code") ?? element.querySelector("pre") ?? element).textContent);
  const response = await fetch(src);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

function problem(element: Element, error: Error): HTMLElement {
  const textContent = `irscope could not load ${element.getAttribute("src")}: ${error.message}.`;
  return Object.assign(document.createElement("p"), { role: "alert", textContent });
}
