import { signal } from "@preact/signals";
import { post } from "./post.ts";

const PASS = "iii-console-pass";
/** Passes that were given up, and that no engine has confirmed as revoked yet. */
const GIVEN_UP = "iii-console-passes-to-revoke";
const RETRY_MS = 2000;

/** Whether the engine wants its token before it shows anything. */
export const isLocked = signal(false);
export const isSignOutUnconfirmed = signal(false);

export function currentPass(): string {
  return localStorage.getItem(PASS) ?? "";
}

function givenUp(): string[] {
  return localStorage.getItem(GIVEN_UP)?.split(" ").filter(Boolean) ?? [];
}

/** Goes on through an outage, and after a reload. */
async function revokeGivenUp(): Promise<void> {
  try {
    for (const pass of givenUp()) {
      await post("sign_out", {}, { "Console-Pass": pass });
      localStorage.setItem(
        GIVEN_UP,
        givenUp()
          .filter((each) => each !== pass)
          .join(" "),
      );
    }
    isSignOutUnconfirmed.value = false;
  } catch {
    isSignOutUnconfirmed.value = true;
    setTimeout(revokeGivenUp, RETRY_MS);
  }
}

function giveUpPass(): void {
  localStorage.setItem(GIVEN_UP, [...givenUp(), currentPass()].join(" "));
  localStorage.removeItem(PASS);
  void revokeGivenUp();
}

/** Trades the token for a pass. The token itself is sent once and kept nowhere. */
export async function signIn(token: string): Promise<void> {
  // No token has other characters, and a header could not carry them.
  const sendable = token.trim().replace(/[^!-~]/g, " ");
  const pass = await post<string>("pass", {}, { Authorization: `Bearer ${sendable}` });
  giveUpPass();
  localStorage.setItem(PASS, pass);
  isLocked.value = false;
}

export function signOut(): void {
  giveUpPass();
  isLocked.value = true;
}

// Another tab has signed in or out. This reaches a hidden tab too, which asks the engine nothing.
addEventListener("storage", ({ key }) => {
  if (key === PASS) isLocked.value = currentPass() === "";
});
void revokeGivenUp();
