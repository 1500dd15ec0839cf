import { EngineError } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { Cron } from "croner";

const WEEKDAY_FIELD = 5;
const CRONTAB_FIELDS = 5;

/** When a cron expression ticks. Times are milliseconds since the Unix epoch. */
export class Schedule {
  /** With its spacing made regular, so that it can identify the schedule. */
  readonly expression: string;
  readonly timezone: string;
  readonly #fields: string[];
  readonly #cron: Cron;

  constructor(expression: string, timezone: string, now: number) {
    this.#fields = expression.trim().split(/\s+/);
    this.expression = this.#fields.join(" ");
    this.timezone = timezone;
    try {
      // croner would take a text with a colon for a single date. iii accepts steps such as 0/5.
      if (expression.includes(":")) throw new Error("a date is not a cron expression");
      this.#cron = new Cron(this.expression, {
        timezone,
        sloppyRanges: true,
        // A list or a range names set times too, which a clock change must neither drop nor double.
        fixedTimeRule: "no-wildcard",
        // In iii's longer forms a day must match both day fields. In crontab's, either is enough.
        domAndDow: this.#fields.length > CRONTAB_FIELDS,
      });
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
    return /\d/.test(this.#fields[WEEKDAY_FIELD] ?? "");
  }

  /** Whether it has a `*` or a step in its second, minute or hour, in place of set times of day. */
  get isInterval(): boolean {
    const timeOfDay = this.#fields.slice(0, this.#fields.length > CRONTAB_FIELDS ? 3 : 2);
    return /[*/]|@hourly/i.test(timeOfDay.join(" "));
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
