// The entry of the bundle vendor/uplot.js, which draws graphs.

import "uplot/dist/uPlot.min.css";

export { default as uPlot } from "uplot";
