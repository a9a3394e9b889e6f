import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { checkSync, explain } from "joinwise";

import { downloaded, give, open, sample, selectFlow, shape, tokens, verdict, visit } from "./visit.js";

const ORDER = sample("examples/order.bpmn");
const button = (page, name) => page.getByRole("button", { name, exact: true });

describe("a diagram", () => {
  test("opens on a fault, whose run can be stepped through on the canvas", async (t) => {
    const page = await visit(t);
    assert.equal(await page.locator('[data-container-id="ship"] .pin').textContent(), "Deadlock");
    assert.deepEqual(await tokens(page), Object.keys(checkSync(ORDER)[0].findings[0].marking));
    assert.match(await shape(page, "stock_apologise").getAttribute("class"), /on-path/);
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await tokens(page), ["fork_pay", "fork_stock"]);
  });

  test("plays the run of the finding that is chosen", async (t) => {
    const page = await visit(t, { reducedMotion: "no-preference" });
    await page.keyboard.press("Escape");
    assert.deepEqual(await tokens(page), []);
    await page.locator(".pin").click();
    await page.waitForFunction(() => document.querySelector(".tokens").getAnimations({ subtree: true }).length > 0);
  });

  test("previews a repair, applies it in one click, and undoes it in one step", async (t) => {
    const page = await visit(t);
    await page.getByRole("button", { name: "Repair 1" }).click();
    await page.locator(".preview .edit .good .accent").first().waitFor();
    assert.ok(await page.locator("#unsaved").isHidden());
    await button(page, "Apply").first().click();
    await verdict(page, "sound");
    assert.ok(await page.locator(".preview").isHidden());
    assert.equal(checkSync((await downloaded(page, "Save"))[1])[0].verdict, "sound");
    await page.keyboard.press("Control+z");
    await verdict(page, "unsound");
    assert.equal((await downloaded(page, "Save"))[1], ORDER);
    await page.keyboard.press("Control+Shift+z");
    await verdict(page, "sound");
  });

  test("is drawn by keyboard, with hints and no errors while it is half drawn", async (t) => {
    const page = await visit(t);
    await button(page, "New").click();
    await page.getByRole("button", { name: "'Start' leads nowhere yet." }).press("Enter");
    await page.keyboard.press("t");
    await page.keyboard.type("Work");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "'Work' leads nowhere yet." }).waitFor();
    assert.equal(await page.locator(".pin, .card.error:visible").count(), 0);
    await page.keyboard.press("o");
    await verdict(page, "sound");
  });

  test("keeps its findings one click away while a flow is missing", async (t) => {
    const page = await visit(t);
    await shape(page, "cancelled").click();
    await page.keyboard.press("Delete");
    await verdict(page, "unsound so far");
    assert.equal(await page.locator(".pin, .card.error:visible").count(), 0);
    await page.getByRole("button", { name: "on what is drawn so far" }).click();
    await page.locator(".pin").waitFor();
  });

  test("has its conditions checked once it is executable", async (t) => {
    const page = await visit(t);
    for (const [flow, condition] of [["stock_pack", "${items > 1}"], ["stock_apologise", "${items < 1}"]]) {
      await selectFlow(page, flow);
      await page.getByLabel("Condition").fill(condition);
    }
    await page.getByLabel("Executable").check();
    const gap = page.locator(".card", { hasText: "items = 1" });
    await gap.waitFor();
    await page.getByLabel("Default flow").check();
    await verdict(page, "unsound");
    assert.equal(await gap.count(), 0);
    assert.match((await downloaded(page, "Save"))[1], /isExecutable="true"[^]*default="stock_apologise"/);
  });

  test("keeps a vendor's extensions, and is exported", async (t) => {
    const page = await visit(t);
    const task = '<task id="pay" name="Take payment" xmlns:acme="urn:acme" acme:cost="3"><extensionElements><acme:note>kept</acme:note></extensionElements></task>';
    await open(page, "vendor.bpmn", ORDER.replace(/<task id="pay".*/, task), "unsound");
    await page.getByLabel("Executable").check();
    assert.match((await downloaded(page, "Save"))[1], /isExecutable="true"[^]*acme:cost="3"[^]*<acme:note>kept</);
    const [name, net] = await downloaded(page, "Export", "Petri net");
    assert.deepEqual([name, checkSync(net)[0].verdict], ["vendor.pnml", "unsound"]);
    assert.match((await downloaded(page, "Export", "Picture"))[1], /^<svg[^]*>Ship</);
  });
});

describe("work", () => {
  test("outlasts a reload, and is not discarded without a word", async (t) => {
    const page = await visit(t);
    await button(page, "Apply").first().click();
    await verdict(page, "sound");
    await page.reload();
    await verdict(page, "sound");
    await give(page, "other.bpmn", ORDER);
    await button(page, "Cancel").click();
    assert.equal(await page.locator("#name").textContent(), "order.bpmn");
    await give(page, "other.bpmn", ORDER);
    await button(page, "Discard changes").click();
    await verdict(page, "unsound");
  });

  test("goes on without the network", async (t) => {
    const page = await visit(t);
    await page.context().setOffline(true);
    await button(page, "Examples").click();
    await page.getByRole("button", { name: "cash machine" }).click();
    await verdict(page, "sound");
    assert.equal((await downloaded(page, "Export", "Petri net"))[0], "atm.pnml");
  });
});

describe("other files", () => {
  test("open as text beside the drawing, and are checked as one types", async (t) => {
    const page = await visit(t);
    for (const path of ["examples/tender.uml", "examples/tender.json", "examples/invoice.dot", "xrl/unsound/condition.xrl", "pnml/deadlock.pnml"]) {
      const [name, text] = [path.split("/").at(-1), sample(path)];
      await open(page, name, text, checkSync(text, { name })[0].verdict);
      assert.ok(await page.locator(".stage .node").first().isVisible(), path);
    }
    const [{ findings }] = await explain(sample("pnml/deadlock.pnml"));
    assert.deepEqual(await tokens(page), Object.keys(findings[0].marking).sort());
    await page.locator("#text").press("Control+End");
    await page.keyboard.type("<oops");
    await verdict(page, "invalid");
    await page.locator("#text").fill(sample("pnml/claim.pnml"));
    await verdict(page, "sound");
  });

  test("never show an answer on an older text, however slow it is", async (t) => {
    const page = await visit(t);
    await open(page, "net.pnml", sample("pnml/claim.pnml"), "sound");
    const seen = await page.evaluate(async (texts) => {
      const [area, pill, seen] = [document.querySelector("#text"), document.querySelector("#verdict"), new Set()];
      for (const text of texts) {
        area.value = text;
        area.dispatchEvent(new Event("input"));
        seen.add(pill.textContent);
        await new Promise((resolve) => setTimeout(resolve));
      }
      do {
        await new Promise((resolve) => setTimeout(resolve));
        seen.add(pill.textContent);
      } while (pill.textContent === "checking");
      return [...seen];
    }, [sample("pnml/deadlock.pnml") + "<!---->".repeat(200_000), "<pnml"]);
    assert.deepEqual(seen, ["checking", "invalid"]);
  });

  test("can be dropped, in any encoding", async (t) => {
    const page = await visit(t);
    const bytes = [...Buffer.from(ORDER.replace("UTF-8", "ISO-8859-1").replace('"Ship"', '"Prüfung"'), "latin1")];
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(content)], "latin.bpmn"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, bytes);
    await page.locator(".card.error", { hasText: "'Prüfung' waits" }).waitFor();
    assert.match((await downloaded(page, "Save"))[1], /encoding="UTF-8"[^]*Prüfung/);
  });

  test("get a message if they are no model, and BPMN without a diagram opens as text", async (t) => {
    const page = await visit(t);
    for (const [name, content] of [["photo.png", [137, 80, 78, 71, 0, 0]], ["notes.txt", "Buy milk"]]) {
      await give(page, name, content);
      await page.getByRole("alert").getByText(`'${name}' cannot be opened`).waitFor();
    }
    assert.equal(await page.locator("#name").textContent(), "order.bpmn");
    await open(page, "bare.bpmn", ORDER.replace(/<bpmndi:BPMNDiagram[^]*BPMNDiagram>/, ""), "unsound");
    assert.ok(await page.locator("#text").isVisible());
  });
});

test("labels stay text", async (t) => {
  const label = '<img src=x onerror=alert(1)></script>"&amp;';
  const escaped = label.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  const page = await visit(t);
  await open(page, "<b>.bpmn", ORDER.replace(/name="(Ship|Apologise|Order)"/g, `name="${escaped}"`), "unsound");
  assert.ok((await page.locator(".card.error").first().textContent()).includes(label));
  assert.ok((await page.locator(".steps button").allTextContents()).includes(label));
  await shape(page, "cancelled").click();
  await page.keyboard.press("Delete");
  assert.equal(await page.locator(".hints li").textContent(), `'${label}' leads nowhere yet.`);
  assert.equal(await page.locator("img, h1 b").count(), 0);
});

test("it fits a tablet, in the dark", async (t) => {
  const page = await visit(t, { viewport: { width: 768, height: 1024 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
  for (const selector of ["#verdict", ".pin", ".player", ".card.error", ".bjs-powered-by"]) {
    const { x, y, width } = await page.locator(selector).first().boundingBox();
    assert.ok(x >= 0 && x + width <= 768 && y < 1024, selector);
  }
  const fill = await shape(page, "deliver").locator("rect").first().evaluate((task) => getComputedStyle(task).fill);
  assert.equal(fill, "rgb(15, 20, 27)");
});
