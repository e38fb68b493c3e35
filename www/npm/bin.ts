#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { main } from "./command.ts";

await main(fileURLToPath(new URL("site", import.meta.url)));
