export { startTestEngine, type TestEngine, type TestEngineOptions } from "./test-engine.ts";
