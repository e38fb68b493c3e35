// The elements of a graph. Of a large one, only those in sight exist, so that its size costs the page little.
import { svg, type Item } from "./draw.ts";
import type { Box, GraphNote, Painting } from "./model.ts";

/** A graph of so few nodes and edges is always drawn whole. */
const FEW = 40;

/** What a tone says without its colour. */
const SIGNS: Record<string, string> = { current: "▶", live: "✓", good: "✓", dead: "✕", bad: "✕", warning: "!" };

export class Scene {
  private readonly edges = svg("g");
  private readonly nodes = svg("g");
  readonly root = svg("g", {}, this.edges, this.nodes);
  private readonly drawn = new Map<number, SVGGElement>();
  private items: readonly Item[] = [];
  private tones: readonly string[] = [];
  private readonly notes = new Map<number, GraphNote[]>();
  /** The notes that each element has now, as JSON. */
  private readonly noted = new WeakMap<SVGGElement, string>();
  private selected: number | undefined;

  get count(): number {
    return this.items.length;
  }

  replace(items: readonly Item[]): void {
    this.items = items;
    this.drawn.clear();
    this.edges.replaceChildren();
    this.nodes.replaceChildren();
  }

  /** Draws what meets `sight`, or everything, and removes the rest. */
  show(sight?: Box): void {
    this.items.forEach((item, index) => {
      const wanted = !sight || this.count <= FEW || item.parts.some((part) => meet(part, sight));
      if (!wanted) {
        this.drawn.get(index)?.remove();
        this.drawn.delete(index);
      } else if (!this.drawn.has(index)) {
        const group = item.draw();
        this.drawn.set(index, group);
        this.paintItem(group, index);
        (item.isNode ? this.nodes : this.edges).append(group);
      }
    });
  }

  paint({ tones, notes }: Painting, selected: number | undefined): void {
    this.notes.clear();
    for (const note of notes) this.notes.set(note.node, [...(this.notes.get(note.node) ?? []), note]);
    [this.tones, this.selected] = [tones, selected];
    this.drawn.forEach((group, index) => this.paintItem(group, index));
  }

  itemAt(target: Element): number | undefined {
    return [...this.drawn].find(([, group]) => group.contains(target))?.[0];
  }

  private paintItem(group: SVGGElement, index: number): void {
    const tone = this.tones[index] ?? "plain";
    group.classList.toggle("selected", index === this.selected);
    const notes = this.notes.get(index) ?? [];
    if ((this.noted.get(group) ?? "[]") !== JSON.stringify(notes)) {
      this.noted.set(group, JSON.stringify(notes));
      group.querySelector(".states")?.replaceChildren(...(this.items[index]?.drawNotes?.(notes) ?? []));
    }
    if (group.dataset.tone === tone) return;
    group.dataset.tone = tone;
    group.querySelector(".sign")?.replaceChildren(SIGNS[tone] ?? "");
  }
}

function meet(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
