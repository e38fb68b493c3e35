// Pan and zoom. The camera moves by itself only to keep a node in sight.
import { pointer, select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from "d3-zoom";
import type { Box, Point, Size } from "./model.ts";

/** Below this, text cannot be read: a graph that would need less opens on its focus instead of as a whole. */
const READABLE = 0.62;
/** Below this, text is only a blur, and is left out. */
const LEGIBLE = 0.2;
/** Room for edge labels, which reach outside their edges. */
const SIGHT_MARGIN = 70;
const CLOSE_UP = 0.85;

export class Camera {
  private readonly behavior = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 3]).clickDistance(4).filter(isGesture);

  /** The user has panned or zoomed since the graph was opened. */
  steered = false;

  /** The canvas's size. Asking the browser for it would force a layout in the middle of a step. */
  room: Size = { width: 0, height: 0 };

  constructor(
    private readonly canvas: SVGSVGElement,
    scene: SVGGElement,
    moved: () => void,
  ) {
    this.behavior.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      if (sourceEvent) this.steered = true;
      scene.setAttribute("transform", transform.toString());
      canvas.classList.toggle("far", this.isFar);
      moved();
    });
    this.behavior.extent(() => [
      [0, 0],
      [this.room.width, this.room.height],
    ]);
    select(canvas).call(this.behavior).on("dblclick.zoom", null);
  }

  get isFar(): boolean {
    return zoomTransform(this.canvas).k < LEGIBLE;
  }

  /** The point of the graph that is under the pointer. */
  under(event: MouseEvent): Point {
    return zoomTransform(this.canvas).invert(pointer(event, this.canvas));
  }

  /** The part of the graph that is on the screen. */
  sight(): Box {
    const { x, y, k } = zoomTransform(this.canvas);
    return {
      x: -x / k - SIGHT_MARGIN,
      y: -y / k - SIGHT_MARGIN,
      width: this.room.width / k + 2 * SIGHT_MARGIN,
      height: this.room.height / k + 2 * SIGHT_MARGIN,
    };
  }

  zoomBy(factor: number): void {
    this.steered = true;
    this.behavior.scaleBy(select(this.canvas), factor);
  }

  fit(size: Size): void {
    this.steered = true;
    this.centre(size.width / 2, size.height / 2, this.fitting(size));
  }

  /** The first look at a graph: all of it where that can be read, and else the surroundings of `focus`. */
  open(size: Size, focus: Box): void {
    this.steered = false;
    const across = this.room.width / size.width;
    const closeUp = across >= READABLE ? Math.min(across, CLOSE_UP) : CLOSE_UP;
    const scale = this.fitting(size) >= READABLE ? this.fitting(size) : closeUp;
    const within = (middle: number, extent: number, pixels: number): number => {
      const half = pixels / scale / 2;
      return extent < 2 * half ? extent / 2 : Math.min(Math.max(middle, half), extent - half);
    };
    const x = within(focus.x + focus.width / 2, size.width, this.room.width);
    this.centre(x, within(focus.y + focus.height / 2, size.height, this.room.height), scale);
  }

  /** Pans, along each axis on which `box` is cut off, until it is in the middle. */
  reveal(box: Box): void {
    const { x, y, k } = zoomTransform(this.canvas);
    const shift = (start: number, length: number, pixels: number): number =>
      start >= 0 && start + length <= pixels ? 0 : (Math.max(0, (pixels - length) / 2) - start) / k;
    const dx = shift(x + box.x * k, box.width * k, this.room.width);
    const dy = shift(y + box.y * k, box.height * k, this.room.height);
    if (dx !== 0 || dy !== 0) this.behavior.translateBy(select(this.canvas), dx, dy);
  }

  private fitting({ width, height }: Size): number {
    return Math.max(0.005, Math.min(1, this.room.width / width, this.room.height / height));
  }

  private centre(x: number, y: number, scale: number): void {
    const middle = zoomIdentity.translate(this.room.width / 2, this.room.height / 2);
    this.behavior.transform(select(this.canvas), middle.scale(scale).translate(-x, -y));
  }
}

/** In an embed, the wheel and one finger belong to the host page. */
function isGesture(event: MouseEvent | TouchEvent): boolean {
  const embedded = window.parent !== window;
  if ("touches" in event) return !embedded || event.touches.length > 1;
  return event.type === "wheel" ? !embedded || event.ctrlKey : event.button === 0;
}
