// Places nodes, and the edges that pass between them, from left to right.
//
// An edge has a vertex of its own in each row that it passes. In a large graph that would be too many, so there the
// long edges go round by lanes in the right margin.
import { align, type Vertex } from "./align.ts";
import { at, type Link, type Shape } from "./model.ts";

const NODE_GAP = 32;
const LANE_GAP = 10;
/** How many rows all edges together may cross before the long ones take lanes. */
const FREE_CROSSINGS = 400;
const LONG_EDGE = 4;

export interface Placement {
  /** The middle of each node. */
  readonly centres: readonly number[];
  /** Where each edge runs in each row between its ends, from the top down. One place stands for all its rows. */
  readonly vias: readonly (readonly number[])[];
}

export function place(shape: Shape, ranks: readonly number[]): Placement {
  const span = ({ from, to }: Link): number => Math.abs(at(ranks, from) - at(ranks, to));
  const crossings = shape.links.reduce((sum, link) => sum + Math.max(0, span(link) - 1), 0);
  const longest = crossings > FREE_CROSSINGS ? LONG_EDGE : Infinity;
  const { centres, vias } = layered(shape, ranks, (link) => span(link) > 0 && span(link) <= longest);

  const right = centres.reduce((most, x, node) => Math.max(most, x + at(shape.sizes, node).width / 2), 0);
  const margin = vias.flat().reduce((most, x) => Math.max(most, x), right) + NODE_GAP;
  const needsLane = shape.links.map((link, edge) => span(link) > 1 && at(vias, edge).length === 0);
  const lanes = assignLanes(
    shape.links.filter((_, edge) => needsLane[edge]),
    ranks,
  );
  return {
    centres,
    vias: shape.links.map(({ to }, edge) =>
      needsLane[edge] ? [margin + (lanes.get(to) ?? 0) * LANE_GAP] : at(vias, edge),
    ),
  };
}

function layered({ sizes, links }: Shape, ranks: readonly number[], include: (link: Link) => boolean): Placement {
  const vertices = sizes.map(({ width }): Vertex => vertex(width + NODE_GAP, false));
  const vias = links.map((): number[] => []);
  const join = (upper: number, lower: number): number => {
    at(vertices, upper).below.push(lower);
    at(vertices, lower).above.push(upper);
    return lower;
  };
  // Successors keep their order, so that `true` stands left of `false`, and loops come last.
  for (const upward of [false, true]) {
    links.forEach((link, edge) => {
      if (!include(link) || at(ranks, link.from) > at(ranks, link.to) !== upward) return;
      const [upper, lower] = upward ? [link.to, link.from] : [link.from, link.to];
      let last = upper;
      for (let rank = at(ranks, upper) + 1; rank < at(ranks, lower); rank++) {
        last = join(last, vertices.push(vertex(2 * LANE_GAP, true)) - 1);
        at(vias, edge).push(last);
      }
      join(last, lower);
    });
  }
  const xs = align(vertices, rowsOf(vertices, ranks));
  const left = vertices.reduce((least, { reach }, index) => Math.min(least, at(xs, index) - reach), Infinity);
  const x = (index: number): number => at(xs, index) - left;
  return { centres: sizes.map((_, node) => x(node)), vias: vias.map((points) => points.map(x)) };
}

const vertex = (room: number, isVia: boolean): Vertex => ({ reach: room / 2, isVia, above: [], below: [] });

/** Fills the rows in the order of a depth-first walk, which keeps the arms of a branch apart. */
function rowsOf(vertices: readonly Vertex[], ranks: readonly number[]): number[][] {
  const [rows, seen] = [[] as number[][], new Set<number>()];
  const stack = ranks.map((rank, node): [number, number] => [node, rank]).sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [index, rank] = top;
    if (seen.has(index)) continue;
    seen.add(index);
    (rows[rank] ??= []).push(index);
    for (const next of at(vertices, index).below.toReversed()) stack.push([next, rank + 1]);
  }
  return rows;
}

/** The edges into one node share a lane, and a lane is used again below where they end. */
function assignLanes(links: readonly Link[], ranks: readonly number[]): Map<number, number> {
  const reach = new Map<number, { top: number; bottom: number }>();
  for (const { from, to } of links) {
    const { top, bottom } = reach.get(to) ?? { top: at(ranks, to), bottom: at(ranks, to) };
    reach.set(to, { top: Math.min(top, at(ranks, from)), bottom: Math.max(bottom, at(ranks, from)) });
  }
  const busyUntil: number[] = [];
  const lanes = new Map<number, number>();
  for (const [target, { top, bottom }] of [...reach].sort(([, a], [, b]) => a.top - b.top)) {
    const free = busyUntil.findIndex((row) => row < top);
    const lane = free < 0 ? busyUntil.length : free;
    busyUntil[lane] = bottom;
    lanes.set(target, lane);
  }
  return lanes;
}
