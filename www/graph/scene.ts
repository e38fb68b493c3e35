// The elements of a graph. Of a large one, only those in sight exist, so that its size costs the page little.
import { svg, type Item } from "./draw.ts";
import { at, type Box, type GraphNote, type Painting, type Point } from "./model.ts";
import { Sketch } from "./sketch.ts";

/** A graph of so few nodes and edges is always drawn whole. */
const FEW = 40;
/** From afar, more nodes and edges than this are only sketched. */
const CROWD = 200;

/** What a tone says without its colour. */
const SIGNS: Record<string, string> = { current: "▶", live: "✓", good: "✓", dead: "✕", bad: "✕", warning: "!" };

export class Scene {
  private readonly edges = svg("g");
  private readonly nodes = svg("g");
  private readonly sketch = new Sketch();
  readonly root = svg("g", {}, this.sketch.root, this.edges, this.nodes);
  private isSketched = false;
  private readonly drawn = new Map<number, SVGGElement>();
  private items: readonly Item[] = [];
  private tones: readonly string[] = [];
  private readonly notes = new Map<number, GraphNote[]>();
  /** The notes that each element has now, as JSON. */
  private readonly noted = new WeakMap<SVGGElement, string>();
  private selected: number | undefined;
  private focus: number | undefined;

  get count(): number {
    return this.items.length;
  }

  replace(items: readonly Item[]): void {
    this.items = items;
    this.drawn.clear();
    this.edges.replaceChildren();
    this.nodes.replaceChildren();
    this.sketch.clear();
    this.isSketched = false;
  }

  /** Draws what meets `sight`, or everything, and removes the rest. */
  show(sight?: Box, isFar = false): void {
    const inSight = new Set<number>();
    this.items.forEach(({ parts }, index) => {
      if (!sight || this.count <= FEW || parts.some((part) => meet(part, sight))) inSight.add(index);
    });
    const wasSketched = this.isSketched;
    this.isSketched = isFar && inSight.size > CROWD;
    if (!this.isSketched) {
      this.sketch.clear();
      this.drawOnly(inSight);
    } else if (!wasSketched) {
      this.paintSketch();
    }
  }

  paint({ tones, notes, focus }: Painting, selected: number | undefined): void {
    this.notes.clear();
    for (const note of notes) this.notes.set(note.node, [...(this.notes.get(note.node) ?? []), note]);
    [this.tones, this.selected, this.focus] = [tones, selected, focus];
    if (this.isSketched) this.paintSketch();
    this.drawn.forEach((group, index) => this.paintItem(group, index));
  }

  /** What a click on `target` means. The nodes of a sketch have no elements, and are found by the click's place. */
  itemAt(target: Element, [x, y]: Point): number | undefined {
    const drawn = [...this.drawn].find(([, group]) => group.contains(target))?.[0];
    if (drawn !== undefined || !this.isSketched) return drawn;
    const spot = { x, y, width: 0, height: 0 };
    const node = this.items.findIndex(({ isNode, parts }) => isNode && meet(at(parts, 0), spot));
    return node < 0 ? undefined : node;
  }

  private paintSketch(): void {
    this.sketch.paint(this.items, this.tones);
    this.drawOnly(new Set([this.selected, this.focus].filter((index) => index !== undefined)));
  }

  private drawOnly(wanted: ReadonlySet<number>): void {
    for (const [index, group] of this.drawn) {
      if (wanted.has(index)) continue;
      group.remove();
      this.drawn.delete(index);
    }
    for (const index of wanted) {
      const item = this.items[index];
      if (!item || this.drawn.has(index)) continue;
      const group = item.draw();
      this.drawn.set(index, group);
      this.paintItem(group, index);
      (item.isNode ? this.nodes : this.edges).append(group);
    }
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
