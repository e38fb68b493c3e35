// Serves dist/ with the npm package's command.
import { main } from "../../www/npm/command.ts";

await main("dist");
