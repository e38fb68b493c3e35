// What the page, the compiler's worker and the site's folder `clang` say to each other.

import type { Program } from "../protocol/types.ts";

/** The content of `clang/index.json`. */
export interface Offer {
  /** The path of the package's script. Its folder is named for the version, so no two versions mix in a cache. */
  script: string;
  bytes: number;
}

export interface Job {
  /** The address of that script. */
  script: string;
  program: Program;
}

export interface Outcome {
  /** Missing if clang failed. */
  ir?: Blob | undefined;
  /** What clang printed. */
  log: string;
}

export type Report =
  /** The share of the compiler that has arrived. At 1 the compile starts. */
  { loaded: number } | { outcome: Outcome } | { failure: string };
