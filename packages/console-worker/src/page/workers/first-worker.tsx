import type { VNode } from "preact";
import { useQuery } from "../client/query.ts";
import { Loaded } from "../parts/notice.tsx";
import { sampleOf } from "./sample.ts";

const FILE = "first-worker.mjs";

/** Steps that work for the way in which this engine was installed. */
export function FirstWorker(): VNode {
  return (
    <Loaded query={useQuery("first_worker", {}, { isLive: false })}>
      {({ folder, sdk, url, needsToken }) =>
        url === undefined ? (
          <p>
            This engine has no listener. Add <code>iii-worker-manager</code> to its workers, so that others can connect.
          </p>
        ) : (
          <ol class="steps">
            {!sdk && (
              <li>
                In a checkout of iii-ts, run <code>npm run tarballs -- /tmp/iii @iii-ts/sdk</code>. Then run{" "}
                <code>npm install /tmp/iii/*.tgz</code> in <code>{folder}</code>.
              </li>
            )}
            <li>
              On the engine's machine, or in its container, save this as <code>{FILE}</code> in <code>{folder}</code>.
              <pre>{sampleOf(sdk ?? "@iii-ts/sdk", url)}</pre>
            </li>
            <li>
              Run it in that folder{needsToken && ", with the engine's token in place of TOKEN"}. Its worker and its job
              then appear here.
              <pre>{`${needsToken ? "III_TOKEN=TOKEN " : ""}node ${FILE}`}</pre>
            </li>
          </ol>
        )
      }
    </Loaded>
  );
}
