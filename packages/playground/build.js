// Bundles the page into dist/, which any static server can serve. With --serve, it serves that too.

import { context } from "esbuild";

const bundler = await context({
  entryPoints: ["src/index.html", "src/style.css", "src/page.ts", "src/worker.ts"],
  loader: { ".html": "copy", ".hlsl": "text", ".wasm": "file" },
  assetNames: "[name]",
  bundle: true,
  format: "esm",
  minify: true,
  outdir: "dist",
});
await bundler.rebuild();
if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
