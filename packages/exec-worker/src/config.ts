import { duration, settings, z } from "@iii-ts/core";

export interface ExecConfig {
  exec: string[];
  watch: string[];
  stop_timeout_ms: number;
}

const lineError = 'Expected a command line, such as node worker.js. Quote one that holds ": ".';
const linesError = "Expected a list of command lines, such as [npm run build, node worker.js].";
const patternError = 'Expected a path or a pattern, such as "src/**/*.ts". None can exclude with "!".';

export const execConfig: z.ZodType<ExecConfig> = settings({
  exec: z
    .array(z.string(lineError).regex(/^\s*[^\s\0][^\0]*$/, lineError), linesError)
    .min(1, linesError)
    .describe("Command lines for sh. Each starts once the one before it has exited with 0."),
  watch: z
    .array(z.string(patternError).regex(/^[^!\0][^\0]*$/, patternError), "Expected a list of paths or patterns.")
    .default([])
    .describe("Paths or patterns. A change to a match runs the commands again from the first."),
  stop_timeout_ms: duration(1, 3_600_000).default(3000).describe("How long a command has between SIGTERM and SIGKILL."),
});
