import { codeOf, messageOf } from "@iii-ts/core/protocol";

/** A failure that the user can put right. Its message says how. */
export class Failure extends Error {
  override readonly name: string = "Failure";
}

function isBug(error: unknown): error is Error {
  return (error instanceof TypeError || error instanceof ReferenceError) && codeOf(error) === undefined;
}

/** Only a programming error gets a stack trace. Drivers quote URLs, so passwords in those are hidden. */
export function describeFailure(error: unknown): string {
  const text = (isBug(error) && error.stack) || messageOf(error);
  return text.replaceAll(/(:\/\/[^\s:/@"]*:)[^\s"]*@/g, "$1***@");
}
