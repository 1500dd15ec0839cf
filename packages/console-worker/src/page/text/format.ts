const whole = new Intl.NumberFormat("en");
const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, notation: "compact" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const brief = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

export function count(amount: number): string {
  return whole.format(amount);
}

export function counted(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function rate(perSecond: number): string {
  return `${rough.format(perSecond)}/s`;
}

export function span(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} d`;
}

/** As `span`, but finer for what was quick. */
export function took(ms: number): string {
  if (ms < 1000) return `${Math.max(0, ms)} ms`;
  return ms < 10_000 ? `${(ms / 1000).toFixed(1)} s` : span(ms);
}

export function timeOf(ms: number): string {
  return brief.format(ms);
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** A job may be due later than a `Date` can say. */
export function dateOf(ms: number): string {
  return Number.isNaN(new Date(ms).getTime()) ? "" : moment.format(ms);
}

export function includes(text: string, search = ""): boolean {
  return text.toLowerCase().includes(search.toLowerCase());
}

/** Spaces at an end or in a row, other blanks, and characters that take no room or turn the text around. */
const EASILY_MISSED = /^$|^[ "]| $| {2}|(?! )[\p{White_Space}\p{Cc}\p{Cf}]/u;

/** Quotes a name that would look like another, and spells out what cannot be seen. */
export function legible(name: string): string {
  if (!EASILY_MISSED.test(name)) return name;
  return JSON.stringify(name).replace(/[\p{White_Space}\p{Cc}\p{Cf}]/gu, (character) =>
    character === " " ? "␣" : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

export function pathOf({ scope, key }: { scope: string; key: string }): string {
  return `${legible(scope)} / ${legible(key)}`;
}

export function nameOfEngine({ host, pid }: { host: string; pid: number }): string {
  return `${host} (pid ${pid})`;
}
