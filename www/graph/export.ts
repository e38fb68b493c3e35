// A drawn graph as an SVG file that stands alone: what the page's style sheet says is written into it.
import { svg } from "./draw.ts";
import { at, type Size } from "./model.ts";

const STROKE = ["fill", "stroke", "stroke-width", "stroke-dasharray"];
const TEXT = ["fill", "font-family", "font-size", "font-weight", "text-anchor", "text-decoration"];
const PROPERTIES: Record<string, readonly string[]> = { rect: STROKE, path: STROKE, text: TEXT };

const XML = "http://www.w3.org/XML/1998/namespace";

/** XML has no way to write most control characters, which a string in the IR may hold. */
const NOT_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function standalone(scene: SVGGElement, { width, height }: Size, background: string): string {
  const copy = scene.cloneNode(true) as SVGGElement;
  copy.removeAttribute("transform");
  const copies = [...copy.querySelectorAll("*")];
  scene.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of PROPERTIES[element.tagName] ?? []) {
      at(copies, index).setAttribute(name, style.getPropertyValue(name));
    }
  });
  for (const styled of copy.querySelectorAll("[style]")) styled.removeAttribute("style");
  for (const text of copy.querySelectorAll("text")) text.setAttributeNS(XML, "xml:space", "preserve");
  for (const halo of copy.querySelectorAll(".halo")) halo.remove();
  const paper = svg("rect", { width, height, fill: background });
  const file = new XMLSerializer().serializeToString(
    svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, paper, copy),
  );
  return file.replace(NOT_XML, "\uFFFD");
}
