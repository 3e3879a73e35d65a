// Bundles the libraries that pages use into the folder that the binary embeds.

import { build } from "esbuild";

await build({
  entryPoints: ["editor", "katex", "uplot"].map((name) => `internal/web/bundled/${name}.js`),
  outdir: "internal/web/static/vendor",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  // Every browser that runs the pages takes WOFF2, so the older forms of each font are left out.
  external: ["*.woff", "*.ttf"],
  logLevel: "warning",
});
