import type { Engine } from "../engine/engine.ts";
export class JobDirectory {
  constructor(readonly engine: Engine) {}
}
