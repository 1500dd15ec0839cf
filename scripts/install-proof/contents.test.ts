import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { publishedPackages } from "../workspace.mjs";
import { tarballOf } from "./project.ts";

describe.each(publishedPackages().map(({ manifest }) => [manifest.name, manifest]))("%s", (name, manifest) => {
  const tarball = tarballOf(manifest);
  const bytes = new Uint8Array(readFileSync(tarball));
  const tar = (flags, ...paths) => execFileSync("tar", [flags, tarball, ...paths], { encoding: "utf8" });
  const files = tar("-tzf").trim().split("\n");

  test("passes publint", async () => {
    const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer } });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });

  test("passes are-the-types-wrong", async () => {
    const { types, problems } = await checkPackage(createPackageFromTarballData(bytes));
    expect(types).toMatchObject({ kind: "included" });
    // As its esm-only profile does. `require` of an ES module works on every Node that we support.
    expect(problems.filter(({ resolutionKind }) => !["node10", "node16-cjs"].includes(resolutionKind))).toEqual([]);
  });

  test("holds a README and the licence", () => {
    expect(files).toEqual(expect.arrayContaining(["package/README.md", "package/LICENSE"]));
  });

  test("declares what it imports", () => {
    const declared = { ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies };
    const imported = files
      .filter((file) => /\.[jt]s$/.test(file))
      .flatMap((file) => ts.preProcessFile(tar("-xzOf", file), true, true).importedFiles)
      .map(({ fileName }) => fileName)
      .filter((specifier) => !specifier.startsWith(".") && !isBuiltin(specifier))
      .map((specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]);
    expect(imported.filter((library) => !(library in declared))).toEqual([]);
  });

  // Only the packages that start an engine bring core, so that a project has one copy.
  if (!/^@iii-ts\/(protocol|queue-rules|core|sdk|engine-cli|testing)$/.test(name)) {
    test("takes core as a peer", () => {
      expect(manifest.peerDependencies).toHaveProperty(["@iii-ts/core"]);
      expect(manifest.dependencies ?? {}).not.toHaveProperty(["@iii-ts/core"]);
    });
  }
});
