// A graph as it is laid out and painted.
import type { GraphNote, Subject as Selectable } from "../protocol/types.ts";

export type { Graph, GraphNote } from "../protocol/types.ts";

/** What a click selects, if anything. */
export type Subject = Selectable | null;

export interface Painting {
  /** Of the nodes, and then of the edges. */
  readonly tones: readonly string[];
  readonly notes: readonly GraphNote[];
  readonly focus: number | undefined;
}

export interface Link {
  readonly from: number;
  readonly to: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export type Point = readonly [x: number, y: number];

export interface Box extends Size {
  /** The top left corner. */
  readonly x: number;
  readonly y: number;
}

/** All that a layout depends on. */
export interface Shape {
  readonly sizes: readonly Size[];
  readonly links: readonly Link[];
}

export interface Layout extends Size {
  readonly boxes: readonly Box[];
  /** The corners of each edge, from its source to its target. */
  readonly paths: readonly (readonly Point[])[];
}

/** The item at an index that is known to be in range. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`no item ${index} among ${items.length}`);
  return item;
}
