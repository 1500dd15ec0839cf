import { chownSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { deployment, migrate, onFile, set, stateOn } from "../../test-support/deployments.ts";
import { run } from "../../test-support/in-process.ts";
import { project } from "../../test-support/project.ts";

const SERVICE = { uid: 4321, gid: 8765 };
const handOver = (path) => chownSync(path, SERVICE.uid, SERVICE.gid);

async function usedSite() {
  const data = join(project(), "data");
  const site = deployment(stateOn(onFile(data)));
  await site.during((engine) => set(engine, "s", "k", 1));
  return { ...site, file: join(data, "state.sqlite") };
}

async function restore(source, { config }) {
  const folder = join(project(), "backup");
  await run(["backup", folder, "--stopped", "--config", source.config]);
  return run(["restore", folder, "--config", config, "--yes"]);
}

it("restore leaves a user's file with that user", async () => {
  const site = await usedSite();
  const { uid, gid } = statSync(site.file);
  expect(await restore(site, site)).toMatchObject({ code: 0 });
  expect(statSync(site.file)).toMatchObject({ uid, gid });
});

if (process.getuid?.() === 0)
  describe("run as root", () => {
    it("restore keeps the owner of the file that it replaces", async () => {
      const site = await usedSite();
      handOver(site.file);
      expect(await restore(site, site)).toMatchObject({ code: 0 });
      expect(statSync(site.file)).toMatchObject(SERVICE);
      expect(statSync(dirname(site.file)).uid).toBe(0);
    });

    it.each([
      ["restore", restore],
      ["migrate", migrate],
    ])("%s gives new files and folders to the owner of the folder above", async (_name, copy) => {
      const home = project();
      handOver(home);
      const target = deployment(stateOn(onFile(join(home, "new/data"))));
      expect(await copy(await usedSite(), target)).toMatchObject({ code: 0 });
      for (const made of ["new", "new/data", "new/data/state.sqlite"]) {
        expect(statSync(join(home, made)), made).toMatchObject(SERVICE);
      }
    });
  });
