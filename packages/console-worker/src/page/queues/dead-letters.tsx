import type { ErrorGroup } from "@iii-ts/jobs";
import type { VNode } from "preact";
import { call } from "../client/api.ts";
import { addressOf, type Inbox, subjectOf } from "../client/inbox.ts";
import { longPatience } from "../client/post.ts";
import { useQuery } from "../client/query.ts";
import { Action } from "../shell/actions.tsx";
import { ask } from "../shell/question.tsx";
import type { Report } from "../shell/report.tsx";
import { count, counted } from "../text/format.ts";

const WORDS = {
  redrive: { verb: "Redrive", did: "Redrove", consequence: "Each runs again, with all its attempts restored." },
  discard: {
    verb: "Discard",
    did: "Discarded",
    consequence: "Each is deleted with its payload, and never runs. This cannot be undone.",
  },
} as const;

type Verb = keyof typeof WORDS;

/** Enough of the newest to find the time of the last death, though engines' clocks differ. */
const NEWEST = 1000;

function reportOf(verb: Verb, done: number, expected: number): Report | string {
  const outcome = `${WORDS[verb].did} ${counted(done, "dead letter")}.`;
  if (done > 0 && done >= expected) return outcome;
  const gone =
    done === 0 ? (expected === 1 ? "That dead letter was" : "Those dead letters were") : `${outcome} The rest were`;
  return { text: `${gone} already gone.`, tone: "warning" };
}

/** `ids` are newest first, as listed. */
async function resolveChosen(verb: Verb, inbox: Inbox, ids: readonly string[]): Promise<Report | string | undefined> {
  const title = `Discard ${counted(ids.length, "dead letter")} of ${subjectOf(inbox)}?`;
  if (verb === "discard" && !(await ask({ ...WORDS.discard, title }))) return undefined;
  return reportOf(
    verb,
    await call(`${verb}_chosen`, { ...addressOf(inbox), ids: ids.toReversed() }, longPatience()),
    ids.length,
  );
}

/** Counts them afresh, and then covers what it has counted: none that dies while the question is open. */
async function resolveAll(
  verb: Verb,
  inbox: Inbox,
  error_id: string | undefined,
): Promise<Report | string | undefined> {
  const place = location.hash;
  const seen = await call("errors", { ...addressOf(inbox), limit: error_id ? undefined : NEWEST }, longPatience());
  const group = seen.groups.find((each) => each.error_id === error_id);
  const amount = error_id ? (group?.count ?? 0) : (seen.total ?? seen.examined);
  if (amount === 0 || seen.last_failed_at === undefined) return reportOf(verb, 0, 0);
  const isExact = group ? seen.examined === seen.total : seen.total !== undefined;
  const isConfirmed = await ask(
    {
      ...WORDS[verb],
      title: `${WORDS[verb].verb} ${isExact ? "" : "at least "}${counted(amount, "dead letter")} of ${subjectOf(inbox)}?`,
      quote: group?.error,
      destroysNothing: verb === "redrive",
    },
    place,
  );
  if (!isConfirmed) return undefined;
  const narrowing = { error_id, failed_until: seen.last_failed_at, at_most: isExact ? amount : undefined };
  return reportOf(verb, await call(verb, { ...addressOf(inbox), ...narrowing }, longPatience()), amount);
}

interface ResolveProps {
  verb: Verb;
  inbox: Inbox;
  /** Follows the verb on the button. */
  what?: string;
  /** Without these or a group, all. */
  ids?: readonly string[];
  group?: ErrorGroup;
}

export function Resolve({ verb, inbox, what, ids, group }: ResolveProps): VNode {
  const isDangerous = verb === "discard";
  const text = [WORDS[verb].verb, what].filter(Boolean).join(" ") + (isDangerous || !ids ? "…" : "");
  return (
    <Action
      work={() => (ids ? resolveChosen(verb, inbox, ids) : resolveAll(verb, inbox, group?.error_id))}
      isDangerous={isDangerous}
      label={group && `${text} ${group.error}`}
    >
      {text}
    </Action>
  );
}

/** Changes whenever the dead letters do. Reading them is costly on a broker, so they are read again only then. */
export function deadRevisionOf({ dead, attempts }: Inbox): string {
  return `${dead} ${attempts.dead}`;
}

/** The commonest errors. A brief list reads less, and has no buttons. */
export function ErrorGroups({ inbox, isBrief }: { inbox: Inbox; isBrief?: boolean }): VNode | null {
  const request = { ...addressOf(inbox), limit: isBrief ? NEWEST : undefined };
  const { data } = useQuery("errors", request, { isLive: false, revision: deadRevisionOf(inbox) });
  if (!data?.examined) return null;
  const shown = data.groups.slice(0, isBrief ? 3 : 5);
  const others = shown.reduce((rest, group) => rest - group.count, data.examined);
  return (
    <ul class="errors" aria-label="Errors">
      {shown.map((group) => (
        <li key={group.error_id}>
          <b>{count(group.count)} ×</b>
          <span class="quote">{group.error}</span>
          {!isBrief && <Resolve verb="redrive" inbox={inbox} group={group} />}
          {!isBrief && <Resolve verb="discard" inbox={inbox} group={group} />}
        </li>
      ))}
      {others > 0 && <li class="muted">{count(others)} more with other errors</li>}
      {data.examined !== data.total && <li class="muted">These counts cover the newest {count(data.examined)}.</li>}
    </ul>
  );
}
