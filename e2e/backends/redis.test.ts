import { describeBackend } from "./suite.ts";

describeBackend("redis");
