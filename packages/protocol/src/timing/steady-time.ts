/** How long a new setting of the system clock has to last before it is believed. */
export const PROBATION_MS = 30_000;
/** A smaller step is followed at once. */
const TOLERANCE_MS = 2000;

/** Three readings of time, each in milliseconds. */
export interface TimeSources {
  /** Since the Unix epoch. Anyone may set it. */
  wall(): number;
  /** Nobody can set it, and it may stand still while the machine sleeps. */
  running(): number;
  /** Nobody can set it, and it counts sleep. It is slow to read. */
  uptime(): number;
}

export interface ClockJump {
  byMs: number;
  /** `ignored` is on probation, and then becomes `undone` or `followed`. Sleep is `followed` at once. */
  fate: "ignored" | "undone" | "followed";
}

/**
 * The system's time, ignoring brief jumps. A clock that is a day ahead for a moment would end every lifetime and delay,
 * and leave stored times a day in the future. So a jump counts only once it has lasted, and time flows on meanwhile.
 */
export class SteadyTime {
  readonly #sources: TimeSources;
  readonly #onJump: (jump: ClockJump) => void;
  #wall: number;
  #running: number;
  #sleptMs: number;
  /** How far the system clock is ahead of this one. */
  #offsetMs = 0;
  #jumpedAt = 0;
  /** The part of the offset that has lasted since `#jumpedAt`. */
  #lastingMs = 0;

  constructor(sources: TimeSources, onJump: (jump: ClockJump) => void) {
    this.#sources = sources;
    this.#onJump = onJump;
    this.#wall = sources.wall();
    this.#running = sources.running();
    this.#sleptMs = sources.uptime() - this.#running;
  }

  now(): number {
    const wall = this.#sources.wall();
    if (wall !== this.#wall) this.#advance(wall, this.#sources.running());
    return wall - this.#offsetMs;
  }

  #advance(wall: number, running: number): void {
    const stepMs = wall - this.#wall - (running - this.#running);
    this.#wall = wall;
    this.#running = running;
    if (Math.abs(stepMs) > TOLERANCE_MS) this.#judge(stepMs);
    else if (this.#offsetMs !== 0 && running - this.#jumpedAt >= PROBATION_MS) this.#follow();
  }

  #judge(stepMs: number): void {
    const sleptBefore = this.#sleptMs;
    this.#sleptMs = this.#sources.uptime() - this.#running;
    const byMs = Math.round(stepMs - (this.#sleptMs - sleptBefore));
    if (Math.abs(byMs) <= TOLERANCE_MS) this.#onJump({ byMs: Math.round(stepMs), fate: "followed" });
    else if (Math.abs(this.#offsetMs + byMs) <= TOLERANCE_MS) this.#settle(0, { byMs, fate: "undone" });
    else {
      this.#offsetMs += byMs;
      if (Math.sign(this.#offsetMs) !== Math.sign(this.#lastingMs)) this.#beginProbation();
      else if (Math.abs(this.#offsetMs) < Math.abs(this.#lastingMs)) this.#lastingMs = this.#offsetMs;
      this.#onJump({ byMs, fate: "ignored" });
    }
  }

  /** A further step that came during the probation has yet to last. */
  #follow(): void {
    const byMs = Math.abs(this.#offsetMs - this.#lastingMs) > TOLERANCE_MS ? this.#lastingMs : this.#offsetMs;
    this.#settle(this.#offsetMs - byMs, { byMs, fate: "followed" });
  }

  #settle(offsetMs: number, jump: ClockJump): void {
    this.#offsetMs = offsetMs;
    this.#beginProbation();
    this.#onJump(jump);
  }

  #beginProbation(): void {
    this.#jumpedAt = this.#running;
    this.#lastingMs = this.#offsetMs;
  }
}
