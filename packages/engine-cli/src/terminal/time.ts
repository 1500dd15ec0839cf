import ms from "ms";

/** Rounded to its largest unit, as `45s` or `3d`. */
export function span(milliseconds: number): string {
  return milliseconds < 1000 ? "<1s" : ms(milliseconds);
}

/** How long ago `time` was. */
export function age(time: number | undefined): string | undefined {
  return time === undefined ? undefined : span(Date.now() - time);
}

/** As `span`, but exact below a second. */
export function took(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds}ms` : span(milliseconds);
}
