import { chromium } from "playwright-core";
import which from "which";

/** The Chromium that CHROMIUM names, or else the one on PATH. */
export async function launch() {
  return chromium.launch({ executablePath: await which(process.env.CHROMIUM ?? "chromium"), args: ["--disable-gpu", "--disable-quic"] });
}
