// Lays out graphs off the main thread.
import { layOut } from "./layout.ts";
import type { Shape } from "./model.ts";

addEventListener("message", ({ data }: MessageEvent<Shape>) => postMessage(layOut(data)));
