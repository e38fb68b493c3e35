// Keeps what the user typed or opened. Nothing here deletes typed text unless the user asks.
//
// Each draft has a record in localStorage under `irscope.draft.ID`. A short text stands in the record, which is
// written at once and so survives a closing tab. Anything else is a Blob in IndexedDB under the same key. A tab only
// rewrites a record that it wrote last, and otherwise starts a new one, so two tabs never overwrite each other.
// A tab whose draft another one changes or prunes keeps a copy, so that a reload shows the same text.

import { delMany, get, setMany } from "idb-keyval";

/** The stored form. Every version of it must stay readable. */
interface Stored {
  version: 1;
  name: string;
  savedAt: number;
  /** False for a file that was opened and not changed: the user still has the original. */
  edited: boolean;
  /** The view and its options, as JSON. */
  settings: string;
  text?: string;
  /** What the source tab holds, as JSON. `true` if that is long, and in IndexedDB under the key and `.program`. */
  program?: string | true;
}

export interface Draft extends Stored {
  id: string;
}

const PREFIX = "irscope.draft.";
const OWN = "irscope.tab-draft";
const KEPT_FILES = 3;
/** A long text is written once typing has paused for this long. */
const PAUSE_MS = 400;
const LONGEST_PROGRAM = 200_000;

const isLong = (program: Stored["program"]): boolean => typeof program === "string" && program.length > LONGEST_PROGRAM;
const programKey = (id: string): string => `${PREFIX}${id}.program`;

/** Runs an access to storage, which may be blocked or full. */
export function attempt<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** Drafts that storage has not taken yet, or has refused. They last as long as the page. */
const unsaved = new Map<string, { draft: Draft; content: () => Promise<Blob> }>();

/** The drafts that this page has written. */
const written = new Set<string>();

addEventListener("beforeunload", (event) => {
  if ([...unsaved.values()].some(({ draft }) => draft.edited)) event.preventDefault();
});

export function read(id: string): Draft | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "") as Partial<Stored> | null);
  const readable = stored?.version === 1 && typeof stored.name === "string" && typeof stored.savedAt === "number";
  return unsaved.get(id)?.draft ?? (readable ? ({ edited: true, settings: "{}", ...stored, id } as Draft) : undefined);
}

/** All drafts, the newest first. */
export function list(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...ids, ...unsaved.keys()])]
    .flatMap((id) => read(id) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function content(draft: Draft): Promise<Blob> {
  if (draft.text !== undefined) return new Blob([draft.text]);
  const blob = await (unsaved.get(draft.id)?.content() ?? get<Blob>(PREFIX + draft.id));
  if (!blob) throw new Error(`The browser no longer has the draft “${draft.name}”.`);
  return blob;
}

export async function program({ id, name, program }: Draft): Promise<string | undefined> {
  const json = program === true ? await get<string>(programKey(id)) : program;
  if (program && !json) throw new Error(`The browser no longer has the source file of the draft “${name}”.`);
  return json;
}

export function remove(id: string): void {
  unsaved.delete(id);
  const large = read(id)?.text === undefined;
  attempt(() => localStorage.removeItem(PREFIX + id));
  if (large) void attempt(() => delMany([PREFIX + id, programKey(id)]).catch(() => undefined));
}

/** The draft that this tab wrote last. */
let own = attempt(() => JSON.parse(sessionStorage.getItem(OWN) ?? "") as Pick<Draft, "id" | "savedAt"> | null);

/** The draft that this tab shows, as it was stored then. */
let shown: Draft | undefined;

export const current = (): string | undefined => shown?.id;

function claim(draft: Draft | null): void {
  shown = draft ?? undefined;
  own = draft && { id: draft.id, savedAt: draft.savedAt };
  attempt(() => sessionStorage.setItem(OWN, JSON.stringify(own)));
}

/** The draft to open with: this tab's own, or else the newest. */
export function latest(): Draft | undefined {
  return (own && read(own.id)) ?? list()[0];
}

/** Leaves this tab's draft as it is: the next save starts a new one. */
export function release(): void {
  claim(null);
}

/** Goes on with a draft that this page wrote earlier. Any other is copied at the first change. */
export function resume(draft: Draft): void {
  if (written.has(draft.id)) claim(draft);
  else if (own?.id !== draft.id) release();
  shown = draft;
}

function write({ id, ...stored }: Draft): boolean {
  const done = attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify(stored));
    return true;
  });
  return done ?? false;
}

/** This tab's draft, unless another tab has written to it since. */
function owned(): Draft | undefined {
  const draft = own ? read(own.id) : undefined;
  return draft?.savedAt === own?.savedAt ? draft : undefined;
}

export function saveSettings(settings: string): void {
  const draft = owned();
  if (draft && unsaved.has(draft.id)) draft.settings = settings;
  else if (draft && draft.settings !== settings) write({ ...draft, settings });
}

/** Writes an edit of the source tab at once, if the rest of this tab's draft is stored. Says whether it did. */
export function saveProgram(program: string | undefined): boolean {
  const draft = owned();
  if (!draft || unsaved.has(draft.id) || isLong(program)) return false;
  const changed = { ...draft, program, edited: true, savedAt: Date.now() };
  if (!write(changed)) return false;
  claim(changed);
  return true;
}

/** A short text, or a way to read any content. */
type Body = string | (() => Promise<Blob>);

const newId = (): string => Math.random().toString(36).slice(2);

/** Undoing a paste brings back a text that is a draft already. */
const idWith = (body: Body, program: string | undefined): string | undefined =>
  [...written].find((id) => read(id)?.text === body && read(id)?.program === program);

/** Saves this tab's draft. Resolves to false if storage refused it. */
export async function save(
  name: string,
  edited: boolean,
  settings: string,
  body: Body,
  program: string | undefined,
): Promise<boolean> {
  const id = owned()?.id ?? idWith(body, program) ?? newId();
  const stored = await store({ version: 1, name, edited, settings, program, savedAt: Date.now(), id }, body);
  if (stored && !edited) {
    const files = list().filter((it) => !it.edited);
    for (const old of files.slice(KEPT_FILES)) remove(old.id);
  }
  return stored;
}

/** Calls back when another tab has taken away the text that this one shows. Only the user deletes typed text. */
export function onTaken(listener: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (!shown || key !== PREFIX + shown.id) return;
    const now = read(shown.id);
    if (now ? now.savedAt !== shown.savedAt : !shown.edited) listener();
  });
}

/** Goes on with a copy of the draft that is shown. */
export function keepCopy(body: Body, program: string | undefined): void {
  if (shown) void store({ ...shown, text: undefined, program, id: newId() }, shown.text ?? body);
}

async function store(draft: Draft, body: Body): Promise<boolean> {
  const { id } = draft;
  claim(draft);
  written.add(id);
  unsaved.delete(id);
  if (typeof body === "string" && !isLong(draft.program) && write({ ...draft, text: body })) return true;

  const pending = { draft, content: typeof body === "string" ? () => Promise.resolve(new Blob([body])) : body };
  const superseded = (): boolean => unsaved.get(id) !== pending;
  unsaved.set(id, pending);
  if (draft.edited) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (superseded()) return true;
  try {
    const long: [string, unknown][] = isLong(draft.program) ? [[programKey(id), draft.program]] : [];
    await setMany([[PREFIX + id, await pending.content()], ...long]);
  } catch {
    return false;
  }
  if (superseded()) return true;
  if (!write(isLong(draft.program) ? { ...draft, program: true } : draft)) return false;
  unsaved.delete(id);
  return true;
}
