// Puts each node in a row: one below the lowest of its predecessors, leaving aside the edges that close a loop.
import { at, type Link } from "./model.ts";

export function rankNodes(count: number, links: readonly Link[]): number[] {
  const successors = Array.from({ length: count }, (): number[] => []);
  for (const { from, to } of links) at(successors, from).push(to);

  const ranks = new Array<number>(count).fill(0);
  const ranked = new Set<number>();
  for (const node of postOrder(successors).reverse()) {
    ranked.add(node);
    for (const next of at(successors, node)) {
      if (!ranked.has(next)) ranks[next] = Math.max(at(ranks, next), at(ranks, node) + 1);
    }
  }
  return ranks;
}

function postOrder(successors: readonly (readonly number[])[]): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const stack: { node: number; rest: Iterator<number, undefined> }[] = [];
  const enter = (node: number): void => {
    if (seen.has(node)) return;
    seen.add(node);
    stack.push({ node, rest: at(successors, node).values() });
  };
  for (const root of successors.keys()) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.rest.next();
      if (next.done) {
        order.push(top.node);
        stack.pop();
      } else {
        enter(next.value);
      }
    }
  }
  return order;
}
