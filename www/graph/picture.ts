// Paints a picture that the engine has laid out. A part that keeps its key keeps its element, and so is seen to move.
import type { PartForm, Picture, PicturePart } from "../protocol/types.ts";
import { svg } from "./draw.ts";
import { standalone } from "./export.ts";
import type { Subject } from "./model.ts";

/** How much larger than its own size a picture is drawn, at most. */
const MOST_ZOOM = 1.1;

export function mountPicture(parent: HTMLElement, pick: (subject: Subject) => void): PictureView {
  return new PictureView(parent, pick);
}

class PictureView {
  /** Later layers cover earlier ones. */
  private readonly layers: Record<PartForm, SVGGElement> = {
    band: svg("g"),
    line: svg("g"),
    bar: svg("g"),
    cell: svg("g"),
    ring: svg("g"),
    start: svg("g"),
    middle: svg("g"),
    end: svg("g"),
  };
  private readonly root = svg("g", {}, ...Object.values(this.layers));
  private readonly canvas = svg("svg", { "aria-hidden": "true" }, this.root);
  private drawn = new Map<string, { part: PicturePart; group: SVGGElement }>();
  private size = { width: 0, height: 0 };

  constructor(
    private readonly parent: HTMLElement,
    pick: (subject: Subject) => void,
  ) {
    parent.append(this.canvas);
    this.canvas.addEventListener("click", ({ target }) => {
      const subject = [...this.drawn.values()].find(({ group }) => group.contains(target as Element))?.part.subject;
      if (subject) pick(subject);
    });
  }

  show({ width, height, parts }: Picture): void {
    this.size = { width, height };
    this.canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.canvas.style.maxWidth = `${width * MOST_ZOOM}px`;
    const before = this.drawn;
    this.drawn = new Map();
    for (const part of parts) {
      const key = `${part.form} ${part.key}`;
      const old = before.get(key);
      before.delete(key);
      const group = old?.group ?? this.add(part);
      if (JSON.stringify(old?.part) !== JSON.stringify(part)) paint(group, part);
      this.drawn.set(key, { part, group });
    }
    for (const { group } of before.values()) group.remove();
  }

  /** The picture as it stands, as an SVG file. */
  file(): string {
    return standalone(this.root, this.size, getComputedStyle(this.parent).backgroundColor);
  }

  private add({ form, from }: PicturePart): SVGGElement {
    const group = svg("g", { class: `part part-${form}` });
    if (from) {
      group.classList.add("arrives");
      group.style.setProperty("--from", `${from[0]}px, ${from[1]}px`);
    }
    this.layers[form].append(group);
    return group;
  }
}

function paint(group: SVGGElement, part: PicturePart): void {
  // The style can be animated, and the attribute is what other programs read in a file.
  group.setAttribute("transform", `translate(${part.x} ${part.y})`);
  group.style.transform = `translate(${part.x}px, ${part.y}px)`;
  group.dataset.tone = part.tone.toLowerCase();
  group.classList.toggle("selectable", Boolean(part.subject));
  group.replaceChildren(...elementsOf(part));
}

function elementsOf({ form, width, height, text }: PicturePart): SVGElement[] {
  switch (form) {
    case "line":
      return [svg("path", { d: `M0 0l${width} ${height}` })];
    case "bar":
      return [svg("rect", { width, height, rx: 1.5 })];
    case "band":
    case "ring":
      return [svg("rect", { width, height, rx: 7 })];
    case "cell":
      return [svg("rect", { width, height, rx: 4 }), svg("text", { x: width / 2, y: height / 2 + 4 }, text)];
    case "start":
    case "middle":
    case "end":
      return [svg("text", {}, text)];
  }
}
