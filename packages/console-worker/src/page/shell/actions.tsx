import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Failure } from "../client/api.ts";
import { refresh } from "../client/query.ts";
import { Modal } from "./modal.tsx";

/** Asked before anything that cannot be taken back. */
export interface Question {
  title: string;
  consequence: string;
  verb: string;
  destroysNothing?: boolean;
}

/** Gives the sentence that reports its outcome, if it needs one. */
type Work = () => Promise<string | undefined>;

interface Feedback {
  ask(question: Question): Promise<boolean>;
  tell(report: { text: string; isFailure?: boolean } | undefined): void;
}

const FeedbackContext = createContext<Feedback>(undefined as never);
const REPORT_MS = 6000;

export function FeedbackProvider({ children }: { children: ComponentChildren }): VNode {
  const [asked, setAsked] = useState<Question & { resolve(isConfirmed: boolean): void }>();
  const [report, tell] = useState<Parameters<Feedback["tell"]>[0]>();
  const [feedback] = useState<Feedback>({
    ask: (question) => new Promise((resolve) => setAsked({ ...question, resolve })),
    tell,
  });
  const answer = (isConfirmed: boolean) => (): void => {
    setAsked(undefined);
    asked?.resolve(isConfirmed);
  };
  useEffect(() => {
    // A failure stays until it is dismissed.
    const timer = report?.isFailure ? undefined : setTimeout(() => tell(undefined), REPORT_MS);
    return () => clearTimeout(timer);
  }, [report]);

  return (
    <FeedbackContext.Provider value={feedback}>
      {children}
      {asked && (
        <Modal {...asked} isDangerous={!asked.destroysNothing} onSubmit={answer(true)} onDismiss={answer(false)}>
          <p>{asked.consequence}</p>
        </Modal>
      )}
      <div role="status">
        {report && (
          <div class={`report ${report.isFailure ? "bad" : "good"}`}>
            <span>{report.text}</span>
            <button type="button" aria-label="Dismiss" onClick={() => tell(undefined)}>
              ×
            </button>
          </div>
        )}
      </div>
    </FeedbackContext.Provider>
  );
}

/** Gives a function that runs one piece of work at a time, reports how it went, and brings the page up to date. */
export function useAction(): [act: (work: Work, question?: Question) => Promise<void>, isBusy: boolean] {
  const { ask, tell } = useContext(FeedbackContext);
  const [isBusy, setBusy] = useState(false);
  async function act(work: Work, question?: Question): Promise<void> {
    if (isBusy || (question && !(await ask(question)))) return;
    setBusy(true);
    tell(undefined);
    try {
      const text = await work();
      if (text) tell({ text });
    } catch (error) {
      const { code, message } = error as Failure;
      tell({ text: code === "UNREACHABLE" ? `${message} Check whether this took effect.` : message, isFailure: true });
    }
    setBusy(false);
    refresh();
  }
  return [act, isBusy];
}

interface ActionProps {
  work: Work;
  question?: Question;
  children: ComponentChildren;
}

export function Action({ work, question, children }: ActionProps): VNode {
  const [act, isBusy] = useAction();
  const look = question && !question.destroysNothing ? "danger" : undefined;
  return (
    <button type="button" class={look} aria-disabled={isBusy} onClick={() => act(work, question)}>
      {children}
    </button>
  );
}
