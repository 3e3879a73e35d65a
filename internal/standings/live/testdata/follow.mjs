// Reads a socket's messages, one on each line, with the browser's module, and prints the page after each.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

// As a data URL it is a module to every version of Node, whatever package.json lies above it.
const source = readFileSync(
  new URL("../../../http/pages/static/js/board-state.js", import.meta.url),
  "base64",
);
const { applyMessage } = await import(`data:text/javascript;base64,${source}`);

let page = null;
for await (const line of createInterface({ input: process.stdin })) {
  page = applyMessage(page, JSON.parse(line));
  console.log(JSON.stringify(page));
}
