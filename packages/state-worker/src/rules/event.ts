import type { Job, JsonText } from "@iii-ts/core";
import type { KeyChange } from "../pipeline/submission.ts";
import { covers, type EventType, type Rule, wants } from "./rule.ts";

/** Follows an event's subject. No JSON string holds this, so the subject can be read without the values. */
const VALUES_START = ',"old_value":';
/** A subject with no escapes, which is read for each delivery faster this way than by parsing it. */
const PLAIN_SUBJECT = /^\{"type":"state","event_type":"([\w:]+)","scope":"([^"\\]*)","key":"([^"\\]*)"/;

interface Subject {
  event_type: EventType;
  scope: string;
  key: string;
}

export function eventTypeOf({ before, after }: KeyChange): EventType {
  if (!after) return "state:deleted";
  return before ? "state:updated" : "state:created";
}

export function eventOf(change: KeyChange, eventType: EventType): JsonText {
  const { scope, key, before, after, isExpiry } = change;
  const subject = `"event_type":"${eventType}","scope":${JSON.stringify(scope)},"key":${JSON.stringify(key)}`;
  const values = `${VALUES_START}${before?.value ?? "null"},"new_value":${after?.value ?? "null"}`;
  return `{"type":"state",${subject}${values}${isExpiry ? ',"reason":"expired"' : ""}}`;
}

export function subjectOf({ body }: Pick<Job, "body">): Subject {
  const [, event_type, scope, key] = PLAIN_SUBJECT.exec(body) ?? [];
  if (key !== undefined) return { event_type, scope, key } as Subject;
  return JSON.parse(`${body.slice(0, body.indexOf(VALUES_START))}}`);
}

export function matches(rule: Rule, subject: Subject): boolean {
  return wants(rule, subject.event_type) && covers(rule, subject);
}
