// A graph in words, for those who cannot see it.
import { at, type Graph, type Painting } from "./model.ts";

/** Of a larger graph only so many nodes are told, from the one in focus on. */
const MOST_NODES = 12;

export function describe({ nodes, edges }: Graph, { tones, notes, focus }: Painting): string {
  const first = Math.max(0, Math.min(focus ?? 0, nodes.length - MOST_NODES));
  const told = nodes.slice(first, first + MOST_NODES).map(({ title, lines }, offset) => {
    const node = first + offset;
    const states = notes.filter((note) => note.node === node);
    const body = lines.map((text, line) => {
      const state = states.find((note) => note.line === line);
      return state ? `${text.trim()}: ${state.text}` : text.trim();
    });
    const ways: string[] = [];
    edges.forEach(({ from, to, label }, edge) => {
      if (from === node)
        ways.push(`${label} to ${at(nodes, to).title}, ${tones[nodes.length + edge] ?? "plain"}`.trim());
    });
    return `${title}, ${tones[node] ?? "plain"}. ${[...body, ...ways].join("; ")}.`;
  });
  if (nodes.length > MOST_NODES) told.push(`There are ${nodes.length - MOST_NODES} more nodes.`);
  return told.join(" ");
}
