import type { Engine } from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import { sharedService } from "@iii-ts/core/worker";

/** A backend that is slower than this shows as a blind spot in any case. */
const PATIENCE_MS = 2000;

const discoverersOf = sharedService("job discoverers", () => [] as (() => Promise<void>)[]);

/** For a worker that adds its job sources as it meets them: `discover` adds those that only other engines have met. */
export function addSourceDiscovery(engine: Engine, discover: () => Promise<void>): void {
  discoverersOf(engine).push(discover);
}

export async function discoverSources(engine: Engine): Promise<void> {
  await settlesWithin(Promise.all(discoverersOf(engine).map((discover) => discover())), PATIENCE_MS);
}
