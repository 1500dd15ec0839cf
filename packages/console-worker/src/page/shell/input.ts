// What the keyboard and the pointer do on every page.

function isButton(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("button") !== null;
}

// The second half of a double click would land on whatever the first put there: Resume after Pause, or a confirmation.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !isButton(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && isButton(event.target)) event.preventDefault();
  if (event.key !== "/" || (event.target as Element).matches("input, textarea")) return;
  event.preventDefault();
  [...document.querySelectorAll<HTMLElement>("input[type=search]")].at(-1)?.focus();
});

/** The element that last had the focus outside a dialog, and then its ancestors. */
let focusPath: HTMLElement[] = [];

addEventListener("focusin", (event) => {
  const path = event.composedPath().filter((each) => each instanceof HTMLElement);
  if (!path.some((each) => each instanceof HTMLDialogElement)) focusPath = path;
});

// When the focused element goes, such as the button of a cancelled job, the keyboard carries on from where it was.
new MutationObserver(() => {
  if (document.activeElement !== document.body || focusPath[0]?.isConnected) return;
  const heir = focusPath.find((each) => each.isConnected && each.matches("section, main"));
  heir?.setAttribute("tabindex", "-1");
  heir?.focus({ preventScroll: true });
}).observe(document.body, { childList: true, subtree: true });
