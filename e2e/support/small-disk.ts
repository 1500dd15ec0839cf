import { onTestFinished } from "vitest";
import { mountSmallDisk } from "../../test-support/small-disk.ts";
import { engineForTest, folderForTest } from "./processes.ts";

export { canMount } from "../../test-support/small-disk.ts";

/** An engine whose data is on a disk of `bytes`, which outlasts its restarts. `disk` is the test's way to it. */
export async function engineOnSmallDisk(bytes) {
  const folder = folderForTest();
  const disk = await mountSmallDisk(folder, bytes);
  onTestFinished(disk.unmount);
  const config = { adapter: { name: "file", config: { file_path: folder } } };
  const engine = await engineForTest({
    config: { workers: ["iii-state", "iii-queue"].map((name) => ({ name, config })) },
    ...disk.launch,
  });
  return Object.assign(engine, { disk: disk.path });
}
