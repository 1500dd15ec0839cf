import { registerWorker } from "@iii-ts/sdk";
import { indexNow, indexOf, indexSoon, serveDocuments, usageOf } from "./documents.ts";
import { flakyApi, sample } from "./stand-ins.ts";

const iii = registerWorker();
serveDocuments(iii, flakyApi());

const manual = await indexNow(iii, sample("acme", "manual"));
for await (const { progress } of manual.watch()) if (progress) process.stderr.write(`${JSON.stringify(progress)}\r`);
console.log(`The manual is indexed, in ${await manual.result()} chunks`);

const draft = await indexNow(iii, sample("acme", "draft", { chunks: 1000 }));
await draft.cancel();
await draft.result().catch(({ message }) => console.log(`The draft: ${message}`));

await indexOf(iii).watch({
  key: "memo",
  async onChange({ value }) {
    console.log(`The memo is indexed once, at revision ${value?.revision}`);
    console.log(`Chunks billed: ${await usageOf(iii).get("acme")}`);
    void iii.shutdown();
  },
});
await Promise.all([1, 2, 3].map((revision) => indexSoon(iii, sample("acme", "memo", { revision, chunks: 5 }))));
