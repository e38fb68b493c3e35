// The site's files have a hash of their content in their names, so a page only ever meets the files of its own release.

/** Set by tools/site/bundle.ts: the hashed name of each file that was written before this script. */
declare const ASSETS: Readonly<Record<string, string>>;

/** The address of one of the files that tools/site/bundle.ts lists. */
export function asset(name: string): string {
  const hashed = ASSETS[name];
  if (hashed === undefined) throw new Error(`the site has no ${name}`);
  return new URL(hashed, import.meta.url).href;
}
