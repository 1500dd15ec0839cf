// iii joins names with colons, and escapes none. These undo that, and throw where only the user can know.
import type { Inbox } from "@iii-ts/core";
import { subscriptionFor } from "@iii-ts/jobs";
import { checkName } from "@iii-ts/protocol";
import { shellWord } from "../../client/command-line.ts";
import type { Findings } from "./findings.ts";

export interface Choices {
  /** Names of streams. */
  stream: string[];
  /** Each is `TOPIC=FUNCTION`. */
  subscriber: string[];
}

type Split = [left: string, right: string];

const NAMED_QUEUE = "__fn_queue::";

function splitsOf(name: string, separator: string): Split[] {
  const splits: Split[] = [];
  for (let at = name.indexOf(separator); at !== -1; at = name.indexOf(separator, at + 1)) {
    splits.push([name.slice(0, at), name.slice(at + separator.length)]);
  }
  return splits;
}

function chooseOne(option: string, values: readonly string[]): string {
  return `Add one of: ${values.map((value) => `--${option} ${shellWord(value)}`).join(", ")}`;
}

/** From `stream:<stream>:<group>`. Of several names that were given and fit, the longest counts. */
export function streamAndGroupOf(indexName: string, choices: Choices, findings: Findings): Split {
  const splits = splitsOf(indexName.slice("stream:".length), ":");
  const split = splits.length === 1 ? splits[0] : splits.findLast(([stream]) => choices.stream.includes(stream));
  if (!split) {
    const streams = splits.map(([stream]) => stream);
    throw new Error(
      `Its name does not show where the stream ends and the group starts. ${chooseOne("stream", streams)}`,
    );
  }
  findings.usedChoices.add(split[0]);
  return split;
}

/** From `__fn_queue::<queue>`, `<topic>::<function>`, or a bare topic, whose jobs go to each function that is given. */
export function inboxesOf(queue: string, choices: Choices, findings: Findings): Inbox[] {
  if (queue.startsWith(NAMED_QUEUE)) {
    checkName("queue name", queue.slice(NAMED_QUEUE.length));
    return [{ queue: queue.slice(NAMED_QUEUE.length) }];
  }
  const splits = splitsOf(queue, "::");
  const given = [...new Set(choices.subscriber)].flatMap((choice) => splitsOf(choice, "="));
  const bare = given.filter(([topic]) => topic === queue);
  const chosen = bare.length > 0 ? bare : given.filter((split) => split.join("::") === queue);
  if (chosen.length === 0 && splits.length !== 1) {
    throw new Error(
      splits.length === 0
        ? `iii did not store which function gets this topic's messages. For each, add: --subscriber ${shellWord(`${queue}=`)}FUNCTION`
        : `Its name does not show where the topic ends and the function starts. ${chooseOne(
            "subscriber",
            splits.map((split) => split.join("=")),
          )}`,
    );
  }
  return (chosen.length > 0 ? chosen : splits).map(([topic, functionId]) => {
    checkName("topic name", topic);
    checkName("function id", functionId);
    findings.usedChoices.add(`${topic}=${functionId}`);
    return subscriptionFor(topic, functionId, [undefined]);
  });
}
