import { EngineError, messageOf } from "@iii-ts/core";
import { Cron } from "croner";

const WEEKDAY_FIELD = 5;

/** When a cron expression ticks. Times are milliseconds since the Unix epoch. */
export class Schedule {
  /** With its spacing made regular, so that it can identify the schedule. */
  readonly expression: string;
  readonly timezone: string;
  readonly #cron: Cron;

  constructor(expression: string, timezone: string, now: number) {
    this.expression = expression.trim().split(/\s+/).join(" ");
    this.timezone = timezone;
    try {
      // croner would take a text with a colon for a single date. iii accepts steps such as 0/5.
      if (expression.includes(":")) throw new Error("a date is not a cron expression");
      // A list or a range names set times too, which a clock change must neither drop nor double.
      this.#cron = new Cron(this.expression, { timezone, sloppyRanges: true, fixedTimeRule: "no-wildcard" });
      if ((this.after(now) ?? this.latestBy(now)) === undefined) throw new Error("no date matches it");
    } catch (cause) {
      throw new EngineError(
        "INVALID_SCHEDULE",
        `Cannot schedule ${JSON.stringify(expression)} in ${JSON.stringify(timezone)}: ${messageOf(cause)}. Give five, six or seven fields: [second] minute hour day month weekday [year].`,
      );
    }
  }

  /** iii has no five-field form, and in its longer ones it takes 1 for Sunday, against its own manual and crontab. */
  get differsFromIii(): boolean {
    return /\d/.test(this.expression.split(" ")[WEEKDAY_FIELD] ?? "");
  }

  after(time: number): number | undefined {
    return this.#cron.nextRun(new Date(time))?.getTime();
  }

  /** The last tick at or before `time`. */
  latestBy(time: number): number | undefined {
    const justPastItsSecond = Math.floor(time / 1000) * 1000 + 1;
    return this.#cron.previousRuns(1, new Date(justPastItsSecond))[0]?.getTime();
  }
}
