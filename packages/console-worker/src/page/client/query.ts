import { useEffect, useRef, useState } from "preact/hooks";
import { call, type Name, type RequestOf, type ResultOf } from "./api.ts";
import type { Failure } from "./post.ts";

export interface Query<Data> {
  /** The latest answer to this request. It stays when a later try fails. */
  data?: Data;
  /** When `data` was asked for, by `performance.now()`. */
  askedAt?: number;
  error?: Failure;
}

interface QueryOptions {
  /** Asks again for as long as the page is visible. Otherwise only a failure is tried again. */
  isLive?: boolean;
  /** Asks again when this changes. */
  revision?: unknown;
  patienceMs?: number;
  /** For a view of one thing: when the request changes, the old answer stays until the new one comes. */
  keepsUntilAnswered?: boolean;
}

const POLL_MS = 2000;
/** A slow answer is asked for less often, so that watching takes a bounded share of the engine. */
const REST_PER_WORK = 5;
const LONGEST_REST_MS = 15_000;

const refreshers = new Set<() => void>();

/** Has everything on the screen ask again. */
export function refresh(): void {
  for (const ask of refreshers) ask();
}

// Someone who comes back to the window sees at once what happened meanwhile.
addEventListener("focus", refresh);

export function useQuery<N extends Name>(
  name: N,
  request: RequestOf<N>,
  { isLive = true, revision, patienceMs = 30_000, keepsUntilAnswered }: QueryOptions = {},
): Query<ResultOf<N>> {
  const key = JSON.stringify([name, request]);
  const [state, setState] = useState<Query<ResultOf<N>> & { key?: string }>({});
  const latest = useRef({ isLive, revision });
  latest.current = { isLive, revision };

  useEffect(() => {
    const ended = new AbortController();
    let timer: number | undefined;
    let [isAsking, isWantedAgain] = [false, false];

    /** One request at a time, so that answers never arrive out of order. */
    async function ask(): Promise<void> {
      isWantedAgain = isAsking;
      if (isAsking || ended.signal.aborted) return;
      isAsking = true;
      clearTimeout(timer);
      const { revision: askedRevision } = latest.current;
      const askedAt = performance.now();
      const signal = AbortSignal.any([ended.signal, AbortSignal.timeout(patienceMs)]);
      const outcome = await call(name, request, signal).then(
        (data) => ({ data, askedAt, error: undefined }),
        (error: Failure) => ({ error }),
      );
      isAsking = false;
      if (ended.signal.aborted) return;
      setState((before) => ({ ...(before.key === key && before), key, ...outcome }));
      if (isWantedAgain) return ask();
      if (outcome.error?.code === "UNSUPPORTED") return;
      const restMs = outcome.error ? 0 : Math.min(LONGEST_REST_MS, (performance.now() - askedAt) * REST_PER_WORK);
      const isOutdated = (): boolean => latest.current.isLive || latest.current.revision !== askedRevision;
      askWhen(() => outcome.error !== undefined || isOutdated(), Math.max(POLL_MS, restMs));
    }

    function askWhen(isDue: () => boolean, afterMs: number): void {
      timer = window.setTimeout(() => (isDue() && !document.hidden ? ask() : askWhen(isDue, POLL_MS / 4)), afterMs);
    }

    refreshers.add(ask);
    void ask();
    return () => {
      refreshers.delete(ask);
      ended.abort();
      clearTimeout(timer);
    };
  }, [key]);

  return state.key === key || keepsUntilAnswered ? state : {};
}
