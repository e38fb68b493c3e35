// Lays a graph out in rows, with right-angled edges.
//
// An edge runs straight down through the rows that it passes and steps sideways only in the gaps between rows. Each
// sideways step has a track of its own in its gap, and a gap is as high as its tracks need.
import { at, type Box, type Layout, type Point, type Shape } from "./model.ts";
import { place, type Placement } from "./place.ts";
import { rankNodes } from "./rank.ts";

const MARGIN = 16;
/** Room above a gap's first track for an edge's label, and below its last for an arrowhead. */
const CLEARANCE = 20;
const TRACK_GAP = 8;
const MOST_TRACKS_HEIGHT = 240;
const PORT_INSET = 14;
const SELF_LOOP = 16;

/** An edge from its upper end to its lower end, whichever way it points. */
interface Wire {
  readonly upper: number;
  readonly lower: number;
  readonly upward: boolean;
  /** Its place at the upper node, in the rows between, and at the lower node. */
  readonly xs: number[];
  readonly steps: Step[];
}

interface Step {
  readonly gap: number;
  readonly from: number;
  readonly to: number;
  track: number;
}

export function layOut(shape: Shape): Layout {
  const ranks = rankNodes(shape.sizes.length, shape.links);
  const placement = place(shape, ranks);
  const wires = shape.links.map(({ from, to }, edge): Wire => {
    const upward = at(ranks, from) > at(ranks, to);
    const [upper, lower] = upward ? [to, from] : [from, to];
    const xs = [at(placement.centres, upper), ...at(placement.vias, edge), at(placement.centres, lower)];
    return { upper, lower, upward, xs, steps: [] };
  });
  const proper = wires.filter(({ upper, lower }) => upper !== lower);
  attach(proper, shape, placement);
  for (const wire of proper) addSteps(wire, ranks);

  const rows = stackRows(shape, ranks, proper);
  const boxes = shape.sizes.map((size, node): Box => {
    const x = at(placement.centres, node) - size.width / 2;
    return { ...size, x: x + MARGIN, y: at(rows, at(ranks, node)).top };
  });
  const paths = wires.map((wire) =>
    wire.upper === wire.lower ? selfLoop(at(boxes, wire.upper)) : trace(wire, boxes, rows),
  );
  const corners = [...paths.flat(), ...boxes.map((box): Point => [box.x + box.width, box.y + box.height])];
  const extent = (axis: 0 | 1): number => corners.reduce((most, corner) => Math.max(most, corner[axis]), 0) + MARGIN;
  return { boxes, paths, width: extent(0), height: extent(1) };
}

function groupBy<T>(items: readonly T[], key: (item: T) => number): Map<number, T[]> {
  const groups = new Map<number, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

/** Spreads the ends of the wires along their nodes' sides. */
function attach(wires: readonly Wire[], shape: Shape, { centres }: Placement): void {
  const spread = (
    node: number,
    ends: readonly Wire[],
    index: (wire: Wire) => number,
    toward: (wire: Wire) => number,
  ) => {
    const { width } = at(shape.sizes, node);
    const left = at(centres, node) - width / 2;
    const share = (width - 2 * PORT_INSET) / ends.length;
    ends.forEach((wire, nth) => {
      const middle = left + PORT_INSET + (nth + 0.5) * share;
      // An end may slide within its share of the side, where that saves a step.
      wire.xs[index(wire)] = Math.abs(toward(wire) - middle) < share * 0.4 ? toward(wire) : middle;
    });
  };
  for (const [node, ends] of groupBy(wires, (wire) => wire.upper)) {
    // Successors keep their order, so that `true` always leaves left of `false`.
    const ordered = ends.toSorted((a, b) => Number(a.upward) - Number(b.upward));
    const toward = (wire: Wire): number => at(wire.xs, 1);
    spread(node, ordered, () => 0, toward);
  }
  for (const [node, ends] of groupBy(wires, (wire) => wire.lower)) {
    const toward = (wire: Wire): number => at(wire.xs, wire.xs.length - 2);
    const ordered = ends.toSorted((a, b) => toward(a) - toward(b));
    spread(node, ordered, (wire) => wire.xs.length - 1, toward);
  }
}

function addSteps({ upper, lower, xs, steps }: Wire, ranks: readonly number[]): void {
  for (let index = 1; index < xs.length; index++) {
    const [from, to] = [at(xs, index - 1), at(xs, index)];
    const gap = index === xs.length - 1 ? at(ranks, lower) - 1 : at(ranks, upper) + index - 1;
    if (from !== to) steps.push({ gap, from, to, track: 0 });
  }
}

/** Gives each step the first track below those it overlaps, and returns how many tracks that takes. */
function assignTracks(steps: readonly Step[]): number {
  // Of steps that go the same way, the one that starts furthest along goes first; then they do not cross.
  const ahead = ({ from, to }: Step): number => (to > from ? from : -from);
  const ordered = steps.toSorted((a, b) => ahead(b) - ahead(a));
  const overlap = (a: Step, b: Step): boolean =>
    Math.min(a.from, a.to) < Math.max(b.from, b.to) + TRACK_GAP &&
    Math.min(b.from, b.to) < Math.max(a.from, a.to) + TRACK_GAP;
  let tracks = 0;
  ordered.forEach((step, index) => {
    for (let earlier = 0; earlier < index; earlier++) {
      const other = at(ordered, earlier);
      if (overlap(step, other)) step.track = Math.max(step.track, other.track + 1);
    }
    tracks = Math.max(tracks, step.track + 1);
  });
  return tracks;
}

interface Row {
  readonly top: number;
  /** Of the gap below the row. */
  readonly firstTrack: number;
  readonly trackGap: number;
}

function stackRows(shape: Shape, ranks: readonly number[], wires: readonly Wire[]): Row[] {
  const heights: number[] = [];
  shape.sizes.forEach(({ height }, node) => {
    heights[at(ranks, node)] = Math.max(height, heights[at(ranks, node)] ?? 0);
  });
  const steps = wires.flatMap((wire) => wire.steps);
  const gaps = groupBy(steps, (step) => step.gap);
  let top = MARGIN;
  return heights.map((height, rank) => {
    const between = Math.max(0, assignTracks(gaps.get(rank) ?? []) - 1);
    const trackGap = Math.min(TRACK_GAP, MOST_TRACKS_HEIGHT / between);
    const row = { top, firstTrack: top + height + CLEARANCE, trackGap };
    top = row.firstTrack + between * trackGap + CLEARANCE;
    return row;
  });
}

function trace({ upper, lower, upward, xs, steps }: Wire, boxes: readonly Box[], rows: readonly Row[]): Point[] {
  const corners = steps.flatMap(({ gap, from, to, track }): Point[] => {
    const y = at(rows, gap).firstTrack + track * at(rows, gap).trackGap;
    return [from, to].map((x) => [x + MARGIN, y]);
  });
  const start: Point = [at(xs, 0) + MARGIN, at(boxes, upper).y + at(boxes, upper).height];
  const end: Point = [at(xs, xs.length - 1) + MARGIN, at(boxes, lower).y];
  const points = [start, ...corners, end];
  return upward ? points.reverse() : points;
}

function selfLoop({ x, y, width, height }: Box): Point[] {
  const [side, out, low, high] = [x + width, x + width + SELF_LOOP, y + height * 0.75, y + height * 0.25];
  return [
    [side, low],
    [out, low],
    [out, high],
    [side, high],
  ];
}
