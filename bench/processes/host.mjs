// Runs one role in a process of its own, and lets the benchmark call the methods that it returns.
const [module, role, options] = process.argv.slice(2);
const methods = await (await import(`./${module}.mjs`))[role](JSON.parse(options));
process.on("message", async ({ method, args }) => process.send(await methods[method](...args)));
process.on("disconnect", () => process.exit());
process.send("ready");
