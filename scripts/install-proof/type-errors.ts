import { dirname, join } from "node:path";
import ts from "typescript";
import { ROOT } from "../workspace.mjs";

const OUR_DECLARATIONS = /node_modules\/(@iii-ts\/[^/]+|iii-sdk|iii-ts)\/dist\/(?!.*node_modules)/;

/** Checks a user's file and our declarations under `strict`. Checking other libraries' would take most of the time. */
export function typeErrorsOf(file, modules) {
  const settings = { strict: true, esModuleInterop: true, target: "es2022", lib: ["es2022"], ...modules };
  const { options } = ts.convertCompilerOptionsFromJson(settings, dirname(file));
  const program = ts.createProgram([file], {
    ...options,
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
  });
  const errors = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName === file || OUR_DECLARATIONS.test(fileName))
    .flatMap((source) => ts.getPreEmitDiagnostics(program, source));
  return ts.formatDiagnostics(errors, ts.createCompilerHost(options));
}
