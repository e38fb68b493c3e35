// Serves dist/ with the npm package's command.
import { fileURLToPath } from "node:url";
import { main } from "../../www/npm/command.ts";

await main(fileURLToPath(new URL("../../dist", import.meta.url)));
