import type { Job, NewJob } from "@iii-ts/core";
import { isJsonObject, stringifyJson, toValue } from "@iii-ts/core/protocol";
import { groupName, valueOrText } from "@iii-ts/jobs";
import type { QueueSettings } from "../config.ts";

export function fieldOf(payload: unknown, field: string): unknown {
  const data = toValue(payload);
  return isJsonObject(data) && Object.hasOwn(data, field) ? (data[field] ?? undefined) : undefined;
}

/** Gives nothing for a payload that lacks the field. */
export function groupIn(data: unknown, field: string): string | undefined {
  const value = fieldOf(data, field);
  if (value === undefined) return undefined;
  // 7 and "7" are one group: producers in different languages may disagree on an id's type.
  return groupName(stringifyJson(typeof value === "object" ? withSortedFields(value) : String(value)));
}

/** For a job that was accepted under other settings. One that lacks the field, or is damaged, is a group of its own. */
export function groupOfAccepted({ id, body }: Pick<Job, "id" | "body">, field: string): string {
  return groupIn(valueOrText(body), field) ?? groupName(`#${id}`);
}

/** For a job that was accepted under other settings. Those that lack the field, or are damaged, share one key. */
export function keyOfAccepted({ body }: Pick<Job, "body">, field: string): string {
  return groupIn(valueOrText(body), field) ?? "#";
}

/** Spares most jobs the parsing: it holds if the payload has the field with the text that `name` stands for. */
function showsName({ body }: Pick<Job, "body">, field: string, name: string): boolean {
  return body.includes(`"${field}":${name}`);
}

export function hasGroupBy(job: Job, field: string): boolean {
  return job.group !== undefined && (showsName(job, field, job.group) || job.group === groupOfAccepted(job, field));
}

export function hasKeyBy(job: Job, field: string): boolean {
  const { limitKey } = job;
  return limitKey !== undefined && (showsName(job, field, limitKey) || limitKey === keyOfAccepted(job, field));
}

/** Gives a job that may have been accepted under other settings the group and the key that these call for. */
export function regrouped(job: NewJob, { message_group_field: field, per_key }: QueueSettings): NewJob {
  if (field === undefined && !per_key && job.limitKey === undefined) return job;
  const group = field === undefined ? job.group : groupOfAccepted(job, field);
  return { ...job, group, limitKey: per_key && keyOfAccepted(job, per_key.field) };
}

function withSortedFields(value: unknown): unknown {
  if (!isJsonObject(value)) return Array.isArray(value) ? value.map(withSortedFields) : value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((name) => [name, withSortedFields(value[name])]),
  );
}
