import { resolve } from "node:path";

import { defineConfig } from "vite";

export default defineConfig({
  // It can be served from any folder.
  base: "./",
  resolve: { alias: { "@page": resolve(import.meta.dirname, "../../crates/report/assets") } },
  // The palette needs `light-dark()` as it is. The WebAssembly module makes the one chunk large.
  build: { cssTarget: "chrome123", chunkSizeWarningLimit: 8000, reportCompressedSize: false },
});
