// Gives the vertices of a layered graph their places from left to right, in linear time: Brandes and Köpf, "Fast and
// simple horizontal coordinate assignment".
//
// Each vertex tries to stand in one column with the median of its neighbours in the row before. That is done from the
// top and from the bottom, from the left and from the right, and a vertex takes the middle of its four places.
import { at } from "./model.ts";

export interface Vertex {
  /** Half its width, with its share of the gap to a neighbour. */
  readonly reach: number;
  /** It is a point of an edge that passes the row. */
  readonly isVia: boolean;
  readonly above: number[];
  readonly below: number[];
}

type Rows = readonly (readonly number[])[];
type Side = "above" | "below";

/** `rows` lists the vertices from the top down, and from left to right. */
export function align(vertices: readonly Vertex[], rows: Rows): number[] {
  const crossing = crossingsOfLongEdges(vertices, rows);
  const placings = (["above", "below"] as const).flatMap((side) =>
    [1, -1].map((sign) => {
      const turned = (side === "above" ? rows : rows.toReversed()).map((row) => (sign > 0 ? row : row.toReversed()));
      const xs = pack(vertices, turned, columns(vertices, turned, side, crossing)).map((x) => sign * x);
      const left = xs.reduce((least, x, vertex) => Math.min(least, x - at(vertices, vertex).reach), Infinity);
      const right = xs.reduce((most, x, vertex) => Math.max(most, x + at(vertices, vertex).reach), -Infinity);
      return { xs, sign, left, right };
    }),
  );
  const narrowest = placings.reduce((a, b) => (b.right - b.left < a.right - a.left ? b : a));
  const shifted = placings.map(({ xs, sign, left, right }) => {
    const shift = sign > 0 ? narrowest.left - left : narrowest.right - right;
    return xs.map((x) => x + shift);
  });
  return vertices.map((_, vertex) => {
    const four = shifted.map((xs) => at(xs, vertex));
    return (four.reduce((sum, x) => sum + x) - Math.min(...four) - Math.max(...four)) / 2;
  });
}

function positions(rows: Rows): number[] {
  const found: number[] = [];
  for (const row of rows) row.forEach((vertex, position) => (found[vertex] = position));
  return found;
}

const edgeKey = (count: number, a: number, b: number): number => Math.min(a, b) * count + Math.max(a, b);

/** The edges that cross the inner part of a long one. They give way, so that the long one runs straight. */
function crossingsOfLongEdges(vertices: readonly Vertex[], rows: Rows): Set<number> {
  const [position, crossing] = [positions(rows), new Set<number>()];
  for (const row of rows) {
    let [left, pending] = [0, [] as number[]];
    const settle = (right: number): void => {
      for (const lower of pending) {
        for (const upper of at(vertices, lower).above) {
          const place = at(position, upper);
          if (place < left || place > right) crossing.add(edgeKey(vertices.length, upper, lower));
        }
      }
      [left, pending] = [right, []];
    };
    for (const vertex of row) {
      const { isVia, above } = at(vertices, vertex);
      if (isVia && at(vertices, at(above, 0)).isVia) settle(at(position, at(above, 0)));
      else pending.push(vertex);
    }
    settle(Infinity);
  }
  return crossing;
}

/** For each vertex, the first one of its column. */
function columns(vertices: readonly Vertex[], rows: Rows, side: Side, crossing: ReadonlySet<number>): number[] {
  const [position, heads] = [positions(rows), vertices.map((_, vertex) => vertex)];
  for (const row of rows) {
    let taken = -1;
    for (const vertex of row) {
      const neighbours = at(vertices, vertex)[side].toSorted((a, b) => at(position, a) - at(position, b));
      const medians = neighbours.slice((neighbours.length - 1) >> 1, (neighbours.length >> 1) + 1);
      const partner = medians.find(
        (other) => at(position, other) > taken && !crossing.has(edgeKey(vertices.length, vertex, other)),
      );
      if (partner !== undefined) [heads[vertex], taken] = [at(heads, partner), at(position, partner)];
    }
  }
  return heads;
}

/** Puts each column as far left as it can stand, and then moves those with room to spare up to their right neighbours. */
function pack(vertices: readonly Vertex[], rows: Rows, heads: readonly number[]): number[] {
  const toRight = vertices.map((): [column: number, distance: number][] => []);
  const [unplacedToLeft, xs] = [vertices.map(() => 0), vertices.map(() => 0)];
  for (const row of rows) {
    for (let place = 1; place < row.length; place++) {
      const [left, right] = [at(row, place - 1), at(row, place)];
      const column = at(heads, right);
      at(toRight, at(heads, left)).push([column, at(vertices, left).reach + at(vertices, right).reach]);
      unplacedToLeft[column] = at(unplacedToLeft, column) + 1;
    }
  }
  const order = heads.filter((head, vertex) => head === vertex && unplacedToLeft[head] === 0);
  for (const column of order) {
    for (const [next, distance] of at(toRight, column)) {
      xs[next] = Math.max(at(xs, next), at(xs, column) + distance);
      unplacedToLeft[next] = at(unplacedToLeft, next) - 1;
      if (unplacedToLeft[next] === 0) order.push(next);
    }
  }
  for (const column of order.reverse()) {
    const room = at(toRight, column).reduce((x, [next, distance]) => Math.min(x, at(xs, next) - distance), Infinity);
    if (room < Infinity) xs[column] = room;
  }
  return heads.map((head) => at(xs, head));
}
