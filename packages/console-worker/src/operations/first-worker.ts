import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Engine, z } from "@iii-ts/core";
import { LISTENER_LABEL, labelsOf, listenerAccess } from "@iii-ts/http-host";
import { resolve } from "import-meta-resolve";
import { operation } from "./operation.ts";

/** What a file in `folder` needs in order to join this engine. */
export interface FirstWorkerSetup {
  folder: string;
  /** What to import. Absent if no SDK is installed here. */
  sdk?: string;
  /** Absent if the engine has no listener. */
  url?: string;
  needsToken: boolean;
}

const SDK = "@iii-ts/sdk";
/** An install from git exports the SDK under the repository's name. */
const SDK_NAMES = [SDK, "iii-ts"];

/** The URL of the file that `import` would load. `require` would also look where `import` does not. */
function locate(name: string, importer: string): string | undefined {
  try {
    const url = resolve(name, pathToFileURL(importer).href);
    return existsSync(new URL(url)) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A project has the SDK by name. Elsewhere, as in a checkout or an image, the `iii` command's own copy does. */
function sdkFor(folder: string, program = ""): string | undefined {
  const name = SDK_NAMES.find((each) => locate(each, join(folder, "package.json")));
  return name ?? (existsSync(program) ? locate(SDK, realpathSync(program)) : undefined);
}

function setupOf(engine: Engine): FirstWorkerSetup {
  const listener = engine.addresses.find((address) => labelsOf(engine).get(address) === LISTENER_LABEL);
  return {
    folder: process.cwd(),
    sdk: sdkFor(process.cwd(), process.argv[1]),
    url: listener?.replace("//0.0.0.0", "//127.0.0.1").replace("//[::]", "//[::1]"),
    needsToken: listenerAccess(engine)[0]?.token !== undefined,
  };
}

export const firstWorker = operation(z.object({}), async (engine) => setupOf(engine));
