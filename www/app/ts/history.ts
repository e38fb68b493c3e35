// The tab's history. Each input has an entry, so Back, Forward and a reload return to it as it was left.
//
// An entry's state says what it shows. How that is looked at changes with every step, which is more often than a
// browser lets the state change, so it is kept in sessionStorage. An embed leaves its host's history alone.

import { attempt } from "./drafts.ts";
import { base, embedded } from "./page.ts";

/** With neither, an entry shows what its address names. */
interface Shown {
  draft?: string | null;
  example?: string | null;
}

interface State extends Shown {
  id: string;
}

const state = (): State | null => (embedded ? null : (history.state as State | null));
const key = ({ id }: State): string => `irscope.entry.${id}`;

export function entry(): Shown & { settings?: string | null | undefined } {
  const now = state();
  return now ? { ...now, settings: attempt(() => sessionStorage.getItem(key(now))) } : {};
}

/** Says what is shown now, in a new entry or in place of the present one. Without a `query`, the address stays. */
export function enter(shown: Shown, query: string | undefined, isNew: boolean): void {
  if (embedded) return;
  const id = (isNew ? undefined : state()?.id) ?? Math.random().toString(36).slice(2);
  const [next, address] = [{ ...shown, id }, query === undefined ? location.href : base() + query];
  if (isNew) history.pushState(next, "", address);
  else if (address !== location.href || JSON.stringify(next) !== JSON.stringify(state())) {
    history.replaceState(next, "", address);
  }
}

export function saveSettings(settings: string): void {
  const now = state();
  if (now) attempt(() => sessionStorage.setItem(key(now), settings));
}
