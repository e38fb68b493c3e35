// The canvas of a graph figure. The page loads this module when it first shows a graph.
//
// A graph is laid out and drawn once. A step only changes attributes, so nothing moves while stepping.
import { Camera } from "./camera.ts";
import { describe } from "./describe.ts";
import { itemsOf, shapeOf, svg } from "./draw.ts";
import { standalone } from "./export.ts";
import { Layouts } from "./layouts.ts";
import { at, type Graph, type GraphNote, type Painting, type Layout, type Subject } from "./model.ts";
import { Scene } from "./scene.ts";

export { mountPicture } from "./picture.ts";

/** The most nodes, and the most edges. */
const MOST = 6000;

/** The view's buttons are the page's; it tells the page what was picked, and what to say in place of a graph. */
export interface Listener {
  pick(subject: Subject): void;
  status(message: string): void;
}

export function mount(parent: HTMLElement, pick: Listener["pick"], status: Listener["status"]): GraphView {
  return new GraphView(parent, { pick, status });
}

class GraphView {
  private readonly scene = new Scene();
  private readonly canvas = svg("svg", { "aria-hidden": "true" }, this.scene.root);
  private readonly camera = new Camera(this.canvas, this.scene.root, () => this.cull());
  private readonly words = Object.assign(document.createElement("p"), { className: "unseen" });
  private readonly layouts = new Layouts();
  private readonly resizing = new ResizeObserver(() => this.resized());
  private graph: Graph | undefined;
  private layout: Layout | undefined;
  private state: Painting = { tones: [], notes: [], focus: undefined };
  /** Of each item. Nodes are numbered from 0, and edges go on from there. */
  private subjects: readonly Subject[] = [];
  private selected: number | undefined;
  /** The drawing is of the graph before the one that `state` is about. */
  private outdated = false;

  constructor(
    private readonly parent: HTMLElement,
    private readonly listener: Listener,
  ) {
    parent.append(this.canvas);
    parent.after(this.words);
    this.resizing.observe(parent);
    this.canvas.addEventListener("click", (event) => {
      const item = this.scene.itemAt(event.target as Element, this.camera.under(event));
      if (item !== undefined && !this.outdated) this.pick(item);
    });
    parent.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) event.preventDefault();
    });
  }

  show(graph: Graph): void {
    this.subjects = [...graph.nodes, ...graph.edges].map(({ subject }) => subject);
    this.outdated = true;
    if (graph.nodes.length > MOST || graph.edges.length > MOST) {
      const size = `${graph.nodes.length} nodes and ${graph.edges.length} edges`;
      this.giveUp(`This graph has ${size}. The most that can be drawn is ${MOST} of each.`);
      return;
    }
    if (graph.nodes.length === 0) {
      this.giveUp("There is nothing to draw.");
      return;
    }
    this.layouts.get(shapeOf(graph)).then(
      (layout) => this.replace(graph, layout),
      (error: Error) => this.giveUp(`The graph could not be laid out: ${error.message}`),
    );
    if (this.layouts.busy) this.listener.status("Laying out the graph…");
  }

  /** `tones` has spaces between them. */
  update(tones: string, notes: readonly GraphNote[], focus: number | undefined, selection: Subject): void {
    const [focusBefore, selectedBefore] = [this.state.focus, this.selected];
    const found = this.subjects.findIndex((subject) => selection?.every((part, index) => subject?.[index] === part));
    const selected = found < 0 ? undefined : found;
    this.state = { tones: tones.split(" "), notes, focus };
    this.selected = selected;
    if (!this.layout || this.outdated) return;
    this.paint();
    const { boxes } = this.layout;
    const picked = selected !== selectedBefore ? boxes[selected ?? -1] : undefined;
    const moved = this.state.focus !== focusBefore ? boxes[this.state.focus ?? -1] : undefined;
    const box = picked ?? moved;
    if (box) this.camera.reveal(box);
  }

  /** Does what a key does, and says whether it is one of the graph's. */
  press(key: string): boolean {
    if (!this.layout) return false;
    const count = this.layout.boxes.length;
    const from = this.selected ?? this.state.focus;
    if (key === "+" || key === "=") this.camera.zoomBy(1.4);
    else if (key === "-") this.camera.zoomBy(1 / 1.4);
    else if (key === "0") this.camera.fit(this.layout);
    else if (key === "ArrowDown") this.pick(((from ?? -1) + 1) % this.scene.count);
    else if (key === "ArrowUp") this.pick(((from ?? count) || this.scene.count) - 1);
    else return false;
    return true;
  }

  /** The graph as it stands, as an SVG file. */
  file(): string | undefined {
    if (!this.layout) return undefined;
    this.scene.show();
    const file = standalone(this.scene.root, this.layout, getComputedStyle(this.parent).backgroundColor);
    this.cull();
    return file;
  }

  destroy(): void {
    this.layouts.stop();
    this.resizing.disconnect();
  }

  private pick(item: number): void {
    this.listener.pick(this.subjects[item] ?? null);
  }

  private cull(): void {
    this.scene.show(this.camera.sight(), this.camera.isFar);
  }

  private replace(graph: Graph, layout: Layout): void {
    const sameShape = layout === this.layout;
    // After an edit elsewhere the same graph comes again.
    if (!sameShape || JSON.stringify(graph) !== JSON.stringify(this.graph)) this.scene.replace(itemsOf(graph, layout));
    this.graph = graph;
    this.layout = layout;
    this.outdated = false;
    this.paint();
    if (sameShape) this.cull();
    else this.aim(false);
    this.listener.status("");
  }

  private giveUp(message: string): void {
    this.layouts.stop();
    this.layout = undefined;
    this.scene.replace([]);
    this.words.textContent = "";
    this.listener.status(message);
  }

  private resized(): void {
    const before = this.camera.room;
    const room = (this.camera.room = { width: this.parent.clientWidth, height: this.parent.clientHeight });
    // A side panel goes away at some steps, and that must not move the graph.
    const onlyWider = before.width > 0 && room.width > before.width && room.height === before.height;
    if (!onlyWider) this.aim(this.camera.steered);
    this.cull();
  }

  /** Brings the selected node, or else the step's, into sight. */
  private aim(keepZoom: boolean): void {
    const { layout } = this;
    if (!layout) return;
    const box = layout.boxes[this.selected ?? -1] ?? layout.boxes[this.state.focus ?? -1];
    if (!keepZoom) this.camera.open(layout, box ?? at(layout.boxes, 0));
    else if (box) this.camera.reveal(box);
  }

  private paint(): void {
    this.scene.paint(this.state, this.selected);
    this.words.textContent = this.graph ? describe(this.graph, this.state) : "";
  }
}
