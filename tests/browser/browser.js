// Opens documents in Chromium, or with BROWSER=firefox in Firefox. CHROMIUM and FIREFOX name the programs, if PATH does not.

import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";
import which from "which";

import { joinwise, scratchFile } from "./joinwise.js";

// package.json holds Playwright at a version that Debian's Firefox can follow: 1.66 sends it a command that it lacks.
export const isFirefox = process.env.BROWSER === "firefox";
const browser = isFirefox
  ? await firefox.launch({
      channel: "moz-firefox",
      executablePath: await which(process.env.FIREFOX ?? "firefox-esr"),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    })
  : await chromium.launch({ executablePath: await which(process.env.CHROMIUM ?? "chromium"), args: ["--disable-gpu", "--disable-quic"] });
/** A stock Firefox cannot be told a page's media features, so it has a preference instead. */
const MEDIA = isFirefox ? {} : { offline: true, reducedMotion: "reduce" };
after(() => browser.close());

/**
 * Opens a file. The test then fails if the file logs or throws anything, opens a dialog, or asks
 * for anything but itself.
 */
export async function open(test, path, { fragment = "", ...options } = {}) {
  const page = await browser.newPage({ ...MEDIA, viewport: { width: 1280, height: 800 }, ...options });
  const address = pathToFileURL(path).href;
  const mishaps = [];
  page.on("console", (message) => mishaps.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => mishaps.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => mishaps.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(address) || mishaps.push(`request: ${request.url()}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(mishaps, []);
  });
  await page.goto(address + fragment);
  return page;
}

/** Opens the page that a command writes. */
export function openReport(test, words, options) {
  return open(test, scratchFile("report.html", joinwise(...words, "--format", "html")), options);
}

/** The tokens that are drawn in the report on show, by the id of their element. */
export async function tokens(page) {
  const drawn = await page
    .locator(".report:not([hidden]) figure:not([hidden]) .tokens > g")
    .evaluateAll((all) => all.map((token) => [token.dataset.id, Number(token.dataset.count)]));
  const counts = {};
  for (const [id, count] of drawn) counts[id] = (counts[id] ?? 0) + count;
  return counts;
}

/** The node whose tooltip is this, such as "place: end". */
export function figure(page, tooltip) {
  return page.locator(`.drawing g:has(> title:text-is(${JSON.stringify(tooltip)}))`);
}

export function encloses(outer, inner) {
  const within = (start, length) => outer[start] <= inner[start] && inner[start] + inner[length] <= outer[start] + outer[length];
  return within("x", "width") && within("y", "height");
}
