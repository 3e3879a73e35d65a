// Bundles the libraries that pages use into the folder that the binary embeds.

import { build } from "esbuild";

await build({
  entryPoints: ["editor", "katex", "uplot"].map((name) => `internal/http/pages/bundled/${name}.js`),
  outdir: "internal/http/pages/static/vendor",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
  // Every browser that runs the pages takes WOFF2, so the older forms of each font are left out.
  external: ["*.woff", "*.ttf"],
  logLevel: "warning",
});
