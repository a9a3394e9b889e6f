// Serves the built editor, and visits it as a user does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { after } from "node:test";

import { preview } from "vite";

import { launch } from "./chromium.js";

const server = await preview({ root: resolve(import.meta.dirname, ".."), logLevel: "error", preview: { port: 0 } });
const [address] = server.resolvedUrls.local;
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

export const sample = (path) => readFileSync(resolve(import.meta.dirname, "../../..", path), "utf8");

/** A first visit. The test then fails if the page logs or throws anything, or asks another site for anything. */
export async function visit(test, options = {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", viewport: { width: 1400, height: 800 }, ...options });
  const problems = [];
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().includes(address) || request.url().startsWith("data:") || problems.push(`request: ${request.url()}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(address);
  await verdict(page, "unsound");
  return page;
}

/** Waits for this verdict, with its causes and repairs. */
export async function verdict(page, words) {
  await page.locator(`body:has(#verdict:text-is("${words}")):not(:has(.searching))`).waitFor();
}

export function give(page, name, content) {
  return page.locator("#file").setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
}

export async function open(page, name, content, expected) {
  await give(page, name, content);
  await page.locator(`#name:text-is(${JSON.stringify(name)})`).waitFor();
  await verdict(page, expected);
}

/** The name and the text of what the buttons with these names give. */
export async function downloaded(page, ...names) {
  const waiting = page.waitForEvent("download");
  for (const name of names) await page.getByRole("button", { name }).click();
  const download = await waiting;
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

export const shape = (page, id) => page.locator(`.modeller .djs-element[data-element-id="${id}"]`);

/** Clicks a flow a little way along its line. */
export async function selectFlow(page, id) {
  const { x, y } = await shape(page, id).locator(".djs-visual > path").evaluate((line) => {
    const { x, y } = DOMPoint.fromPoint(line.getPointAtLength(line.getTotalLength() * 0.4)).matrixTransform(line.getScreenCTM());
    return { x, y };
  });
  await page.mouse.click(x, y);
}

export const tokens = (page) => page.locator(".tokens > g").evaluateAll((all) => all.map(({ dataset }) => dataset.id).sort());
