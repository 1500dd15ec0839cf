import type { ConfirmOptions } from "../terminal/confirm.ts";
import type { ListOptions } from "../terminal/list.ts";
import type { ConnectionOptions } from "./connection-options.ts";

/** The options of a command that talks to a running engine. */
export type EngineCommandOptions = ConnectionOptions & ListOptions & ConfirmOptions;
