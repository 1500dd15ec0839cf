import type { Engine } from "../engine/engine.ts";
export function registerDiscovery(_engine: Engine): void {}
