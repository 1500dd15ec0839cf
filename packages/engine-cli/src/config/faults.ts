import { silentLogger } from "@iii-ts/core";
import { describeFailure, Failure } from "../failure.ts";
import { type ConfigDocument, FileFault } from "./document.ts";
import { type ConfigContext, type ConfigSource, loadSource } from "./load.ts";

const MOST_ROUNDS = 200;

/**
 * Checks a config, and throws one `Failure` with a line for each of its faults. The checks themselves stop at the
 * first, also in a third party's worker, so each faulty part is set aside in turn and the rest is checked again.
 */
export async function checkWhole(
  source: ConfigSource & { document: ConfigDocument },
  context: ConfigContext,
): Promise<void> {
  const faults = [...source.document.faults];
  const others: string[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    try {
      await (await loadSource(source, round === 0 ? context : { ...context, log: silentLogger })).check();
      break;
    } catch (error) {
      if (!(error instanceof FileFault)) {
        if (faults.length === 0) throw error;
        others.push(describeFailure(error));
        break;
      }
      if (!error.isConsequence) faults.push(error);
      if (!source.document.setAside(error.path)) break;
    }
  }
  const lines = faults.sort((a, b) => a.line - b.line).map(({ message }) => message);
  if (lines.length > 0) throw new Failure([...lines, ...others].join("\n"));
}
