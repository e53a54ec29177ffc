import { render } from "preact";
import { keepLinked } from "./lib/link.js";
import { followAddress } from "./lib/route.js";
import { Shell } from "./shell/shell.js";

followAddress();
keepLinked();
render(<Shell />, document.getElementById("app") ?? document.body);
