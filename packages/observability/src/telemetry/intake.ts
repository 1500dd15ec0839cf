import type { Engine, Logger } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { oncePerEngine, throttledWarnings, type Warn } from "@iii-ts/core/worker";
import { readLogs } from "./otlp-logs.ts";
import { readSpans } from "./otlp-spans.ts";

const PREFIX_BYTES = 4;
const LARGEST_FRAME_BYTES = 8 * MIB;
/** For each level apart, so that a flood of debug records cannot crowd out an error. */
const RECORDS_PER_SECOND = 1000;

const warningsOf = oncePerEngine(({ log }) => throttledWarnings(log));

/** The telemetry of one connection that passed the access rule. A frame is four letters, then OTLP/JSON. */
export class TelemetryIntake {
  readonly #engine: Engine;
  readonly #warn: Warn;
  readonly #address: string | undefined;
  readonly #recordsThisSecond = new Map<keyof Logger, number>();
  #secondBeganAt = 0;

  constructor(engine: Engine, address: string | undefined) {
    this.#engine = engine;
    this.#warn = warningsOf(engine);
    this.#address = address;
  }

  /** Tells whether the frame was telemetry. Never throws. */
  receive(frame: Buffer): boolean {
    const { tracer } = this.#engine;
    switch (frame.toString("latin1", 0, PREFIX_BYTES)) {
      case "LOGS":
        this.#log(frame);
        return true;
      case "OTLP":
        if (tracer) for (const spans of this.#read(frame, readSpans)) tracer.forward(spans);
        return true;
      case "MTRC":
        return true;
      default:
        return false;
    }
  }

  #read<T>(frame: Buffer, read: (json: unknown) => T[]): T[] {
    const address = this.#address;
    if (frame.length > LARGEST_FRAME_BYTES) {
      const message = "A worker's telemetry was dropped for its size. Have it send smaller batches";
      this.#warn({ address, limit_bytes: LARGEST_FRAME_BYTES }, message);
      return [];
    }
    try {
      return read(JSON.parse(frame.toString("utf8", PREFIX_BYTES)));
    } catch {
      this.#warn({ address }, "A worker's telemetry was dropped, because it is not OTLP/JSON");
      return [];
    }
  }

  #log(frame: Buffer): void {
    const { log, clock } = this.#engine;
    if (Math.abs(clock.now() - this.#secondBeganAt) >= 1000) {
      this.#secondBeganAt = clock.now();
      this.#recordsThisSecond.clear();
    }
    for (const { level, fields } of this.#read(frame, readLogs)) {
      const count = (this.#recordsThisSecond.get(level) ?? 0) + 1;
      this.#recordsThisSecond.set(level, count);
      if (count <= RECORDS_PER_SECOND) log[level](fields(), "A worker logged");
      else if (count === RECORDS_PER_SECOND + 1) {
        const limit = { address: this.#address, records_per_second: RECORDS_PER_SECOND };
        this.#warn(limit, "A worker logs faster than the limit, and the excess is dropped");
      }
    }
  }
}
