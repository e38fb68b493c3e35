// The source tab's script, which is fetched when that tab is first shown.

import { Editor } from "./editor.ts";

export { cancel, compile, megabytes } from "../../../clang/client.ts";

export const mount = (...parts: ConstructorParameters<typeof Editor>): Editor => new Editor(...parts);
