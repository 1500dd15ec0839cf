import { arch, hostname, platform, release } from "node:os";
import { encodeInvocation } from "@iii-ts/protocol";
import { version } from "../package.json";
import { EngineFunctions } from "./compat/engine.ts";
import type { InitOptions } from "./options.ts";

/** The frame that tells the engine who this worker is. */
export function introduction({ workerName, workerDescription, dial }: InitOptions): string {
  return encodeInvocation({
    function_id: EngineFunctions.REGISTER_WORKER,
    action: { type: "void" },
    // A link of the program's own, as to a test engine, leads to no other engine.
    metadata: dial ? undefined : { keeps_jobs: true },
    data: {
      runtime: "node",
      sdk: "iii-ts",
      version,
      name: workerName || process.env.III_WORKER_NAME || `${hostname()}:${process.pid}`,
      description: workerDescription,
      os: `${platform()} ${release()} (${arch()})`,
      pid: process.pid,
    },
  });
}
