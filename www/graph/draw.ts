// Turns a laid-out graph into SVG elements. Names from the IR only ever become text nodes.
import { at, type Box, type Graph, type GraphNote, type Layout, type Point, type Shape } from "./model.ts";

// These go with the font size of `.graph text` in figures.css.
const CHARACTER = 7.25;
const LINE = 17;
const TITLE = 26;
const PADDING = 10;
const MOST_COLUMNS = 68;
const MOST_LINE_COLUMNS = 52;
const LABEL_COLUMNS = 10;
/** Room after the title for the sign of the node's tone. */
const SIGN_COLUMNS = 3;
const CORNER = 6;
const ARROW = 7;
/** The browser computes every dash of an edge, in sight or not, which for very long ones takes it seconds. */
const LONGEST_DASHED = 1500;

type Node = Graph["nodes"][number];

/** A node or an edge, which is drawn only once it is in sight. */
export interface Item {
  /** It is in sight if one of these is. */
  readonly parts: readonly Box[];
  readonly isNode: boolean;
  draw(): SVGGElement;
  /** Its bare shape, as the data of a path. */
  outline(): string;
  drawNotes?(notes: readonly GraphNote[]): SVGTextElement[];
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: (Element | string)[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function shapeOf({ nodes, edges }: Graph): Shape {
  // A node is wide enough for the labels of the edges that leave it, as far as that is reasonable.
  const labels = nodes.map(() => 0);
  for (const { from, label } of edges) labels[from] = at(labels, from) + clip(label, LABEL_COLUMNS).length + 3;
  const sizes = nodes.map(({ title, lines, columns: wanted }, node) => {
    const own = Math.max(8, at(labels, node), title.length + SIGN_COLUMNS, ...lines.map((line) => line.length));
    const columns = Math.max(wanted, Math.min(own, MOST_LINE_COLUMNS));
    return {
      width: Math.ceil(Math.min(columns, MOST_COLUMNS) * CHARACTER) + 2 * PADDING,
      height: TITLE + (lines.length > 0 ? lines.length * LINE + PADDING : 0),
    };
  });
  return { sizes, links: edges.map(({ from, to }) => ({ from, to })) };
}

/** The nodes, and then the edges. */
export function itemsOf(graph: Graph, layout: Layout): Item[] {
  const leaving = graph.nodes.map(() => 0);
  for (const { from } of graph.edges) leaving[from] = at(leaving, from) + 1;
  const nodes = graph.nodes.map((node, index): Item => {
    const bounds = at(layout.boxes, index);
    return {
      parts: [bounds],
      isNode: true,
      draw: () => drawNode(node, bounds),
      outline: () =>
        `M${Math.round(bounds.x)} ${Math.round(bounds.y)}h${bounds.width}v${bounds.height}h${-bounds.width}z`,
      drawNotes: (notes) => notes.map((note) => drawNote(note, node, bounds)),
    };
  });
  const edges = graph.edges.map(({ from, to, label }, index): Item => {
    const path = at(layout.paths, index);
    const draw = (): SVGGElement => {
      const name = `${at(graph.nodes, from).title} → ${at(graph.nodes, to).title}${label && `: ${label}`}`;
      const room = Math.min(LABEL_COLUMNS, Math.floor(at(layout.boxes, from).width / at(leaving, from) / CHARACTER));
      return drawEdge(path, name, clip(label, room));
    };
    const parts = path.slice(1).map((end, corner) => between(at(path, corner), end));
    const outline = (): string => `M${path.map(([x, y]) => `${Math.round(x)} ${Math.round(y)}`).join(" ")}`;
    return { parts, isNode: false, draw, outline };
  });
  return [...nodes, ...edges];
}

function between([x1, y1]: Point, [x2, y2]: Point): Box {
  return { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
}

function lengthOf(points: readonly Point[]): number {
  const sides = points.slice(1).map((end, corner) => between(at(points, corner), end));
  return sides.reduce((sum, { width, height }) => sum + width + height, 0);
}

function clip(text: string, columns: number): string {
  if (text.length <= columns) return text;
  return columns < 2 ? "" : `${text.slice(0, columns - 1)}…`;
}

function drawNote({ line, text, tone }: GraphNote, { lines }: Node, { width }: Box): SVGTextElement {
  const taken = clip(lines[line] ?? "", MOST_LINE_COLUMNS).length;
  const room = Math.floor((width - 2 * PADDING) / CHARACTER) - taken - 1;
  const place = { x: width - PADDING, y: TITLE + (line + 1) * LINE };
  return svg("text", { class: "state", "data-state": tone.toLowerCase(), ...place }, clip(text, room));
}

function drawNode({ title, lines, is_label }: Node, { x, y, width, height }: Box): SVGGElement {
  const baseline = TITLE - 8.5;
  return svg(
    "g",
    { class: is_label ? "graph-node graph-label" : "graph-node", transform: `translate(${x} ${y})` },
    svg("title", {}, [title, ...lines].join("\n")),
    svg("rect", { class: "halo", x: -4, y: -4, width: width + 8, height: height + 8, rx: CORNER + 4 }),
    svg("rect", { class: "body", width, height, rx: CORNER }),
    svg("rect", { class: "head", width, height: TITLE, rx: CORNER }),
    svg("rect", { class: "outline", width, height, rx: CORNER }),
    svg("text", { class: "name", x: PADDING, y: baseline }, clip(title, MOST_LINE_COLUMNS - SIGN_COLUMNS)),
    svg("text", { class: "sign", x: width - PADDING, y: baseline }),
    ...lines.map((line, row) =>
      svg("text", { x: PADDING, y: TITLE + (row + 1) * LINE }, clip(line, MOST_LINE_COLUMNS)),
    ),
    svg("g", { class: "states" }),
  );
}

function drawEdge(points: readonly Point[], name: string, label: string): SVGGElement {
  const d = rounded(points);
  const [[x, y], [, nextY]] = [at(points, 0), at(points, 1)];
  const [tip, before] = [at(points, points.length - 1), at(points, points.length - 2)];
  const angle = (Math.atan2(tip[1] - before[1], tip[0] - before[0]) * 180) / Math.PI;
  return svg(
    "g",
    { class: "graph-edge" },
    svg("title", {}, name),
    svg("path", { class: "halo", d }),
    svg("path", { class: lengthOf(points) > LONGEST_DASHED ? "line long" : "line", d }),
    svg("path", {
      class: "arrow",
      d: `M0 0l${-ARROW} -4v8z`,
      transform: `translate(${tip.join(" ")}) rotate(${angle})`,
    }),
    ...(label ? [svg("text", { x: x + 5, y: nextY < y ? y - 5 : y + 13 }, label)] : []),
  );
}

function rounded(points: readonly Point[]): string {
  const near = (corner: Point, other: Point): string => {
    const [dx, dy] = [other[0] - corner[0], other[1] - corner[1]];
    const share = Math.min(0.5, CORNER / Math.hypot(dx, dy));
    return `${corner[0] + dx * share} ${corner[1] + dy * share}`;
  };
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.join(" ")}`;
    return after ? `L${near(point, before)}Q${point.join(" ")} ${near(point, after)}` : `L${point.join(" ")}`;
  });
  return parts.join("");
}
