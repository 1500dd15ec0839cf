import { describeBackend } from "./suite.ts";

describeBackend("postgres");
