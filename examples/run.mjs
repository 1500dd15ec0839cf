// Runs one example against a private engine, which has a temporary folder and a free port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { startEngine } from "../test-support/engine-process.mjs";

const [name = "profile-service"] = process.argv.slice(2);
const example = fileURLToPath(new URL(encodeURIComponent(name), import.meta.url));
if (!existsSync(`${example}/package.json`)) {
  console.error("Name a folder of examples/, as in: npm run example -- orders");
  process.exit(1);
}

const config = `${example}/config.yaml`;
const engine = await startEngine({ config: existsSync(config) ? readFileSync(config, "utf8") : {} });
const child = spawn(process.execPath, [example], { stdio: "inherit", env: { ...process.env, III_URL: engine.url } });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
const [code] = await once(child, "exit");
await engine.stop();
process.exitCode = code ?? 1;
