// A crowded graph from afar: one path for all nodes of a tone, and one for its edges. With an element for each, the
// browser takes a second to draw a large function.
import { svg, type Item } from "./draw.ts";

export class Sketch {
  readonly root = svg("g", { class: "graph-sketch" });
  private readonly paths = new Map<string, SVGPathElement>();

  paint(items: readonly Item[], tones: readonly string[]): void {
    const outlines = new Map<string, string>();
    items.forEach((item, index) => {
      const key = this.keyOf(item.isNode ? "nodes" : "edges", tones[index] ?? "plain");
      outlines.set(key, (outlines.get(key) ?? "") + item.outline());
    });
    for (const [key, path] of this.paths) {
      const outline = outlines.get(key) ?? "";
      if (path.getAttribute("d") !== outline) path.setAttribute("d", outline);
    }
  }

  clear(): void {
    this.paths.clear();
    this.root.replaceChildren();
  }

  /** Makes the path if there is none yet. Nodes lie over edges. */
  private keyOf(kind: "nodes" | "edges", tone: string): string {
    const key = `${kind} ${tone}`;
    if (!this.paths.has(key)) {
      const path = svg("path", { class: kind, "data-tone": tone });
      this.paths.set(key, path);
      if (kind === "nodes") this.root.append(path);
      else this.root.prepend(path);
    }
    return key;
  }
}
