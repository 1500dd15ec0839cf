import { useEffect, useState } from "preact/hooks";

export type Params = Record<string, string | undefined>;

/** Everything that decides what is shown. It lives in the URL's fragment, which reaches no server or log. */
export interface Route {
  page: string;
  params: Params;
}

export function hrefOf(page: string, params: Params = {}): string {
  const given = Object.entries(params).filter((param): param is [string, string] => param[1] !== undefined);
  return `#/${page}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

function currentRoute(): Route {
  const [, page = "", query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** A link to this page with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { page, params } = currentRoute();
  return hrefOf(page, { ...params, ...changes });
}

/** For typing: Back should leave the page, not undo one letter. */
export function replaceParams(changes: Params): void {
  history.replaceState(null, "", hrefWith(changes));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
