import type { VNode } from "preact";
import type { FunctionBrief } from "../../operations/engine.ts";
import type { Params } from "../client/route.ts";
import { pageOf } from "../parts/lists.tsx";
import { Empty } from "../parts/notice.tsx";
import { count, includes, legible } from "../text/format.ts";

const MOST_NAMES = 5;

function ownersOf({ worker_names: names, worker_count }: FunctionBrief): string {
  const listed = names.slice(0, MOST_NAMES).map(legible).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
  return worker_count > Math.min(names.length, MOST_NAMES) ? `${listed} (${count(worker_count)} workers)` : listed;
}

interface FunctionsProps {
  functions: readonly FunctionBrief[];
  /** The names of the engine's own workers. */
  builtIn: ReadonlySet<string | null>;
  params: Params;
}

export function Functions({ functions, builtIn, params }: FunctionsProps): VNode {
  const isBuiltIn = ({ worker_names }: FunctionBrief): boolean => worker_names.every((name) => builtIn.has(name));
  const found = functions
    .filter(({ function_id }) => includes(function_id, params.search))
    .sort((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
  const [rows, pager] = pageOf(found, params, "page");
  if (rows.length === 0)
    return <Empty title={params.search ? "No function matches" : "It has registered no function"} />;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Function</th>
            <th>Workers</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.function_id}>
              <th scope="row">
                <code>{legible(row.function_id)}</code>
                <small>{row.description}</small>
              </th>
              {isBuiltIn(row) ? <td class="muted">built in</td> : <td class="wrap">{ownersOf(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}
