import { randomInt } from "node:crypto";
import type { Home } from "../records/home.ts";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";

// The runs with one key draw tickets, and each that has to wait leaves its id under its ticket.

const FIRST_TICKETS = 2 ** 40;

interface Line {
  serving: number;
  next: number;
}

/** What a mutation declares in order to call `takeTurn`. */
export function turnKeys(workflow: string, key: string | undefined): string[] {
  return key === undefined ? [] : [keys.turn(workflow, key)];
}

export function takeTurn(run: RunDraft): void {
  const { head, draft, address, place } = run;
  if (head.key === undefined) return;
  const lineKey = keys.turn(address.workflow, head.key);
  const text = run.read(lineKey);
  // A new line starts anywhere, so that a chore of the last one that is done twice passes no turn.
  const first = text === undefined ? randomInt(FIRST_TICKETS) : 0;
  const line: Line = text === undefined ? { serving: first, next: first } : JSON.parse(text);
  head.ticket = line.next++;
  draft.put(place.store.keyOf(lineKey), JSON.stringify(line));
  if (head.ticket === line.serving) return;
  head.isQueued = true;
  draft.overwrite(place.store.keyOf(keys.turn(address.workflow, head.key, head.ticket)), JSON.stringify(address.id));
}

/** For a run that ends. If its turn has not come, it will be skipped. */
export function leaveTurn(run: RunDraft): void {
  const { key, ticket, isQueued } = run.head;
  if (key !== undefined && ticket !== undefined && !isQueued)
    run.leave({ do: "pass-turn", workflow: run.address.workflow, key, ticket });
  run.head.ticket = run.head.isQueued = undefined;
}

/** Gives the turn after `ticket` to its run, or ends the line. */
export async function passTurn(home: Home, workflow: string, key: string, ticket: number): Promise<void> {
  const { store } = home;
  const [lineKey, nextKey] = [keys.turn(workflow, key), keys.turn(workflow, key, ticket + 1)];
  const [idText] = await home.read(nextKey);
  const address = { workflow, id: JSON.parse(idText ?? '""') };
  const { value: passed } = await store.submit({
    keys: home.keysOf(address, [lineKey, nextKey]),
    apply(draft) {
      const text = draft.get(store.keyOf(lineKey))?.value;
      const line: Line | undefined = text && JSON.parse(text);
      if (line?.serving !== ticket) return {};
      if (++line.serving === line.next) {
        draft.delete(store.keyOf(lineKey));
        return {};
      }
      // The next run has only just been started.
      if (idText === undefined) return { isOutdated: true };
      draft.put(store.keyOf(lineKey), JSON.stringify(line));
      draft.delete(store.keyOf(nextKey));
      const run = home.runIn(draft, address);
      if (run?.head.key !== key || run.head.ticket !== line.serving) {
        draft.enqueue(home.choreJob({ do: "pass-turn", workflow, key, ticket: line.serving }));
        return {};
      }
      run.head.isQueued = undefined;
      run.wake();
      run.save();
      return { run };
    },
  });
  if (passed.run) home.announce(passed.run);
  if (passed.isOutdated) await passTurn(home, workflow, key, ticket);
}
