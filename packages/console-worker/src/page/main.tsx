import { render } from "preact";
import { App } from "./app.tsx";
import "./shell/input.ts";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/data.css";
import "./styles/timeline.css";

render(<App />, document.body);
