import { registerAdapter } from "@iii-ts/core";
import { openBridgeState } from "./bridge-state.ts";
import { bridgeConfig } from "./config.ts";

registerAdapter({
  kind: "state",
  name: "bridge",
  package: "@iii-ts/adapter-bridge",
  schema: bridgeConfig,
  lacks: ["transactional"],
  create: openBridgeState,
});
