// The graph layout's invariants, on seeded random graphs. It needs no browser.
import { expect, test } from "@playwright/test";
import { layOut } from "../../www/graph/layout.ts";
import type { Box, Link, Point, Shape } from "../../www/graph/model.ts";

/** Mostly short edges, as in compiled code, with some loops and some jumps to a common exit. */
function randomShape(count: number, seed: number): Shape {
  const below = (limit: number) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const sizes = Array.from({ length: count }, () => ({ width: 80 + below(200), height: 26 + 17 * below(6) }));
  const links = sizes.flatMap((_, from) => {
    const targets = [from + 1, [from + 2 + below(4), from + 2, count - 1, from - below(6), -1][below(5)]!];
    return targets.filter((to) => to >= 0 && to < count).map((to): Link => ({ from, to }));
  });
  return { sizes, links };
}

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const between = ([x0, y0]: Point, [x1, y1]: Point): Box => ({
  x: Math.min(x0, x1),
  y: Math.min(y0, y1),
  width: Math.abs(x1 - x0),
  height: Math.abs(y1 - y0),
});

const touches = ([x, y]: Point, box: Box) => overlap({ x: x - 0.5, y: y - 0.5, width: 1, height: 1 }, box);

function faults(shape: Shape): string[] {
  const { boxes, paths } = layOut(shape);
  const found = boxes.flatMap((box, node) =>
    boxes.slice(0, node).some((other) => overlap(box, other)) ? [`node ${node} overlaps`] : [],
  );
  shape.links.forEach(({ from, to }, edge) => {
    const path = paths[edge]!;
    const segments = path.slice(1).map((point, index) => between(path[index]!, point));
    if (!touches(path[0]!, boxes[from]!) || !touches(path.at(-1)!, boxes[to]!)) found.push(`edge ${edge} is loose`);
    if (segments.some(({ width, height }) => width > 0 && height > 0)) found.push(`edge ${edge} slants`);
    if (segments.some((segment) => boxes.some((box) => overlap(segment, box))))
      found.push(`edge ${edge} crosses a node`);
  });
  return found;
}

for (const [count, seeds] of [
  [1, 3],
  [8, 60],
  [60, 10],
  [1000, 1],
] as const) {
  test(`with ${count} nodes, edges are right-angled, reach their ends and cross no node`, () => {
    for (let seed = 1; seed <= seeds; seed++) expect(faults(randomShape(count, seed)), `seed ${seed}`).toEqual([]);
  });
}

test("the first successor is left of the second, whatever their order in the source", () => {
  const sizes = Array.from({ length: 4 }, () => ({ width: 100, height: 40 }));
  for (const [first, second] of [
    [1, 2],
    [2, 1],
  ] as const) {
    const links = [
      { from: 0, to: first },
      { from: 0, to: second },
      { from: 1, to: 3 },
      { from: 2, to: 3 },
    ];
    const { boxes, paths } = layOut({ sizes, links });
    expect(boxes[first]!.x).toBeLessThan(boxes[second]!.x);
    expect(paths[0]![0]![0]).toBeLessThan(paths[1]![0]![0]);
  }
});
