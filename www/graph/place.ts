// Places nodes, and the edges that pass between them, from left to right.
//
// dagre does the work. Its cost grows with the rows that edges cross, so in a large graph the long edges go round
// by lanes in the right margin, and a graph that is still too large has its rows simply packed.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import { at, type Link, type Shape } from "./model.ts";

const NODE_GAP = 32;
const LANE_GAP = 10;
/** How many rows all edges together may cross before the long ones take lanes. */
const FREE_CROSSINGS = 400;
const LONG_EDGE = 4;
const DAGRE_NODES = 1500;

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
  const layered =
    shape.sizes.length <= DAGRE_NODES && withDagre(shape, ranks, (link) => span(link) > 0 && span(link) <= longest);
  const { centres, vias } = layered || packed(shape, ranks);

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

/** Gives nothing where dagre's recursion runs out of stack. */
function withDagre(shape: Shape, ranks: readonly number[], include: (link: Link) => boolean): Placement | undefined {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  // dagre puts a row for edge labels between any two rows, and a root of its own above all.
  const ranker = (ranked: typeof graph): void => {
    for (const name of ranked.nodes()) ranked.node(name).rank = 2 * (ranks[Number(name)] ?? -0.5);
  };
  graph.setGraph({ nodesep: NODE_GAP, edgesep: 2 * LANE_GAP, ranker: ranker as unknown as "longest-path" });
  shape.sizes.forEach((size, node) => graph.setNode(String(node), { ...size }));

  const upward = ({ from, to }: Link): boolean => at(ranks, from) > at(ranks, to);
  const edges = shape.links.map((link, edge) => {
    const [v, w] = upward(link) ? [link.to, link.from] : [link.from, link.to];
    return { link, key: { v: String(v), w: String(w), name: String(edge) } };
  });
  // Without its crossing heuristic dagre keeps the order of insertion: `true` left of `false`, and loops last.
  for (const { link, key } of edges.toSorted((a, b) => Number(upward(a.link)) - Number(upward(b.link)))) {
    if (include(link)) graph.setEdge(key, {});
  }
  try {
    layout(graph, { disableOptimalOrderHeuristic: true, useDynamic: false });
  } catch (error) {
    if (error instanceof Error && /stack|recursion/i.test(error.message)) return undefined;
    throw error;
  }
  return {
    centres: shape.sizes.map((_, node) => graph.node(String(node)).x ?? 0),
    vias: edges.map(({ link, key }) => {
      const points = include(link) ? (graph.edge(key).points ?? []) : [];
      return points.slice(1, -1).flatMap(({ x }, index) => (index % 2 === 1 ? [x] : []));
    }),
  };
}

function packed(shape: Shape, ranks: readonly number[]): Placement {
  const used: number[] = [];
  const centres = shape.sizes.map(({ width }, node) => {
    const left = used[at(ranks, node)] ?? 0;
    used[at(ranks, node)] = left + width + NODE_GAP;
    return left + width / 2;
  });
  return { centres, vias: shape.links.map(() => []) };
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
