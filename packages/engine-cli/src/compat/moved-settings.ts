import { existsSync } from "node:fs";
import { join } from "node:path";
import { ConfigError } from "@iii-ts/core";
import type { ConfigPath } from "@iii-ts/core/worker";

const III_SETTINGS_FOLDERS = ["config", "data/configuration"];

/** From 0.19, iii moves each entry's `config` out of the file. The defaults would then use other ports and data. */
export function refuseMovedSettings(name: string, path: ConfigPath, baseDir: string): void {
  const file = III_SETTINGS_FOLDERS.map((folder) => join(baseDir, folder, `${name}.yaml`)).find(existsSync);
  if (!file || !name.startsWith("iii-")) return;
  throw new ConfigError(
    path,
    `iii has moved this entry's settings to ${file}, which is not read here. Put them back under "config:", or write "config: {}" for the defaults.`,
  );
}
