// The entry of the bundle vendor/katex.js, which typesets formulas.

import "katex/dist/katex.css";

export { default as katex } from "katex";
