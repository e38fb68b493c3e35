// The browser's services that the app needs: files, the address, preferences and the page around an embed.

import { asset } from "../../assets.ts";
import { attempt } from "./drafts.ts";

export function download(name: string, type: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** Safari allows a write only during the click, so content that is still being made is handed over as a promise. */
export async function copy(content: Promise<string | Blob>): Promise<void> {
  const text = content.then((part) => new Blob([part], { type: "text/plain" }));
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
}

/** The file that the user picks, if any. It must be called during a click. */
export function pickFile(): Promise<File | undefined> {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  return new Promise((resolve) => {
    picker.onchange = picker.oncancel = () => {
      resolve(picker.files?.[0]);
    };
    picker.click();
  });
}

/** Fetches one of the site's own files. */
export async function fetchFile(path: string): Promise<Blob> {
  const url = new URL(path, location.href);
  if (url.origin !== location.origin) throw new Error(`${path} is on another site.`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${path} could not be loaded (${String(response.status)}).`);
  return response.blob();
}

export const examples = async (): Promise<unknown> =>
  JSON.parse(await (await fetchFile(asset("examples.json"))).text());

/** Loads one of the site's scripts that are fetched on demand. */
export const importScript = (name: string): Promise<unknown> => import(asset(name));

export const textBlob = (text: string): Blob => new Blob([text]);

/** Unlike `Blob.text`, a FileReader follows a byte-order mark. */
export function readText(file: Blob): Promise<unknown> {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => {
      resolve(reader.result);
    };
    reader.onerror = () => {
      reject(new Error("The file could not be read."));
    };
  });
}

/** Calls back with the files that are dropped on the page. */
export function onDrop(listener: (files: File[]) => void): void {
  const { classList } = document.documentElement;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) classList.remove("dropping");
  });
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    listener(files);
  });
}

export const parameter = (name: string): string | null => new URLSearchParams(location.search).get(name);

/** The page's address without its query and fragment. */
export const base = (): string => location.origin + location.pathname;

export const embedded = parameter("embed") !== null;

// An embed neither reads nor writes storage.
export const preference = (name: string): string | null | undefined =>
  embedded ? null : attempt(() => localStorage.getItem(`irscope.${name}`));

export function setPreference(name: string, value: string): void {
  if (embedded) return;
  attempt(() => {
    localStorage.setItem(`irscope.${name}`, value);
  });
}

const system = matchMedia("(prefers-color-scheme: dark)");
let chosen = [parameter("theme"), preference("theme")].find((name) => name === "light" || name === "dark");

export function applyTheme(): void {
  document.documentElement.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
}

system.addEventListener("change", applyTheme);

export function toggleTheme(): void {
  chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  setPreference("theme", chosen);
  applyTheme();
}

/** Tells the page around an embed that it may send the source, and calls back with what it sends. */
export function onHostSource(listener: (source: Blob) => void): void {
  addEventListener("message", ({ source, data }: MessageEvent<{ irscope?: unknown; text?: BlobPart } | null>) => {
    if (source === parent && data?.irscope === "source") listener(new Blob([data.text ?? ""]));
  });
  parent.postMessage({ irscope: "ready" }, "*");
}

export function askHeight(height: number): void {
  parent.postMessage({ irscope: "height", height }, "*");
}

export function onResize(element: Element, listener: () => void): () => void {
  const observer = new ResizeObserver(listener);
  observer.observe(element);
  return () => {
    observer.disconnect();
  };
}

export function describeTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
