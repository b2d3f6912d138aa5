// One process, so that the suites share one browser.

import "./inputs.js";
import "./report.js";
import "./sharing.js";
import "./safety.js";
import "./access.js";
