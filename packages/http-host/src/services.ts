import type { Engine } from "@iii-ts/core";
import { sharedService } from "@iii-ts/core/worker";
import type { AccessConfig } from "./access.ts";

/** The label of an address that workers connect to. */
export const LISTENER_LABEL = "Listening";

/** What each of the engine's addresses is for. */
export const labelsOf: (engine: Engine) => Map<string, string> = sharedService("address labels", () => new Map());

/** The access settings of an engine's listeners, in order. Each adds its own as it is created. */
export const listenerAccess: (engine: Engine) => AccessConfig[] = sharedService("listener access", () => []);
