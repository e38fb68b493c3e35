// Where a built site keeps the files that have hashed names.
import { readdirSync } from "node:fs";

export const FOLDER = "assets";

/** The path, within `site`, of the file that bundle.ts made under this name. */
export function assetIn(site: string, plain: string): string {
  const hashed = readdirSync(`${site}/${FOLDER}`).find((file) => file.replace(/-\w+\./, ".") === plain);
  if (hashed === undefined) throw new Error(`${site} has no ${plain}`);
  return `${FOLDER}/${hashed}`;
}
