import { describeBackend } from "./suite.ts";

describeBackend("file");
