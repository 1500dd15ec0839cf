import { createInterface } from "node:readline";
import { Failure } from "../failure.ts";
import { printable } from "./text.ts";

export interface ConfirmOptions {
  yes?: boolean;
}

/** The end of input and Ctrl-C give no answer, and leave the cursor behind the question. */
async function ask(question: string): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    prompt.on("close", () => resolve(undefined)).question(question, resolve);
  });
  prompt.close();
  if (answer === undefined) process.stderr.write("\n");
  return answer ?? "";
}

/** Throws unless the user agrees. `loss` is a sentence that says what goes, and how much. */
export async function confirm({ yes }: ConfirmOptions, loss: string): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new Failure(
      `${printable(loss)} There is no terminal to ask on, so nothing changed. To go ahead, add --yes.`,
      "refused",
    );
  }
  const answer = await ask(`${printable(loss)} Go ahead? [y/N] `);
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("Not confirmed, so nothing changed.", "refused");
}
