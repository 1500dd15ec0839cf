import type { StateAdapter } from "@iii-ts/core";
import type { Mailbox, Messages } from "@iii-ts/core/adapter";
import { expect } from "vitest";
import type { Case, Need } from "../../case.ts";
import type { Trial } from "../../trial.ts";

interface Party {
  mailbox: Mailbox;
  maxBytes: number;
  heard: string[];
  gaps: number;
}

/** `join` opens a mailbox on one more engine. With `isElsewhere`, that engine has another store. */
type Join = (address: string, isElsewhere?: boolean) => Promise<Party>;

function messageCase(
  name: string,
  needs: readonly Need[],
  run: (join: Join, trial: Trial<StateAdapter>) => Promise<void>,
): Case<StateAdapter> {
  return {
    name,
    needs: ["messages", ...needs],
    async run(_adapter, trial) {
      const mailboxes: Mailbox[] = [];
      const otherStore = trial.onAnotherStore();
      const join: Join = async (address, isElsewhere) => {
        const messages = (await (isElsewhere ? otherStore : trial).open()).messages as Messages;
        const party = { maxBytes: messages.maxBytes, heard: [] as string[], gaps: 0 } as Party;
        const listener = { onMessage: (text: string) => party.heard.push(text), onGap: () => party.gaps++ };
        party.mailbox = await messages.open(address, listener);
        mailboxes.push(party.mailbox);
        return party;
      };
      try {
        await run(join, trial);
      } finally {
        await Promise.all(mailboxes.map((mailbox) => mailbox.close()));
        await otherStore.end();
      }
    },
  };
}

export const messageCases: Case<StateAdapter>[] = [
  messageCase("reaches one engine or all, but none of another store", [], async (join, trial) => {
    const [a, b, c, stranger] = await Promise.all([join("a"), join("b"), join("c"), join("b", true)]);
    await a.mailbox.send("b", ["for b"]);
    await a.mailbox.send("nobody", ["for nobody"]);
    await a.mailbox.send(undefined, ["for all"]);
    await trial.eventually(() => {
      expect([a.heard, b.heard, c.heard]).toEqual([["for all"], ["for b", "for all"], ["for all"]]);
    });
    await stranger.mailbox.send("b", ["its own"]);
    await trial.eventually(() => expect(stranger.heard).toEqual(["its own"]));
  }),

  messageCase("keeps the order of sends that are not awaited, and equal texts apart", [], async (join, trial) => {
    const [a, b] = await Promise.all([join("a"), join("b")]);
    const sends = Array.from({ length: 300 }, (_, index) => [`${index}`, "same", "same"]);
    await Promise.all(sends.map((texts, index) => a.mailbox.send(index % 3 ? "b" : undefined, texts)));
    await trial.eventually(() => expect(b.heard).toEqual(sends.flat()));
  }),

  messageCase("carries any text of up to maxBytes unchanged", [], async (join, trial) => {
    const address = "0123456789abcdef-0123456789ABCDEF-01";
    const [a, b] = await Promise.all([join("a"), join(address)]);
    expect(a.maxBytes).toBeGreaterThanOrEqual(4000);
    const longest = ["x", '"', "\\", "😀"].map((unit) => unit.repeat(a.maxBytes / Buffer.byteLength(unit)));
    const texts = ["", " '); -- $1 \r\n\x1e\x1f é \u2028 ", ...longest];
    await a.mailbox.send(address, texts);
    await trial.eventually(() => expect(b.heard.length).toBe(texts.length));
    expect(b.heard).toEqual(texts);
  }),

  messageCase("keeps nothing for a mailbox that is not open", [], async (join, trial) => {
    const [a, closed] = await Promise.all([join("a"), join("b")]);
    await closed.mailbox.close();
    await a.mailbox.send("b", ["too early"]);
    await a.mailbox.send(undefined, ["too early"]);
    await trial.eventually(() => expect(a.heard).toEqual(["too early"]));
    const b = await join("b");
    await a.mailbox.send("b", ["in time"]);
    await trial.eventually(() => expect(b.heard.at(-1)).toBe("in time"));
    expect([closed.heard, b.heard]).toEqual([[], ["in time"]]);
  }),

  messageCase("reports the gap after a lost connection, and repeats nothing", ["address"], async (join, trial) => {
    const [a, b] = await Promise.all([join("a"), join("b")]);
    let count = 0;
    const send = (): Promise<unknown> =>
      trial.inTime("send", Promise.allSettled([a.mailbox.send("b", [`${++count}`])]));
    await Promise.all([send(), send(), trial.disconnect(), send()]);
    await trial.eventually(async () => {
      await send();
      expect(b.gaps).toBeGreaterThan(0);
      expect(Number(b.heard.at(-1))).toBeGreaterThan(3);
    });
    expect(b.heard).toEqual([...new Set(b.heard)]);
  }),
];
