// CodeMirror draws 1,000 pixels of lines beyond those in sight, and has no setting for that. After a jump, drawing them
// takes longer than all else in a seek. This plugin makes the margin the view's `drawMargin`, which the editor sets.
import type { Plugin } from "esbuild";
import { readFile } from "node:fs/promises";

const MARGIN = "(this.view.drawMargin ?? 1000)";
const CONSTANTS = {
  "1000 /* VP.Margin */": MARGIN,
  "10 /* VP.MinCoverMargin */": `(${MARGIN} / 8)`,
  "250 /* VP.MaxCoverMargin */": `(${MARGIN} / 4)`,
};

export const drawMargin: Plugin = {
  name: "draw-margin",
  setup(build) {
    build.onLoad({ filter: /@codemirror[\\/]view[\\/]dist[\\/]index\.js$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [constant, variable] of Object.entries(CONSTANTS)) {
        if (!contents.includes(constant)) throw new Error(`${path} no longer holds ${constant}`);
        contents = contents.replaceAll(constant, variable);
      }
      return { contents };
    });
  },
};
