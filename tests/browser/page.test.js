import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { encloses, figure, open, openReport, tokens } from "./chromium.js";
import { deadlockingGraph, joinwise, reports, scratchFile } from "./joinwise.js";

const DEADLOCK = ["check", "pnml/deadlock.pnml"];
/** What each transition of that net takes and gives. */
const ARCS = {
  register: [["start"], ["policy_open", "damage_open"]],
  accept: [["policy_open"], ["covered"]],
  refuse: [["policy_open"], ["not_covered"]],
  damage: [["damage_open"], ["damaged"]],
  no_damage: [["damage_open"], ["undamaged"]],
};

/** The marking at the start of its witness, and after each step. */
function markingsOfTheDeadlock() {
  const markings = [{ start: 1 }];
  for (const [takes, gives] of reports(...DEADLOCK)[0].findings[0].trace.map((step) => ARCS[step])) {
    const kept = Object.keys(markings.at(-1)).filter((place) => !takes.includes(place));
    markings.push(Object.fromEntries([...kept, ...gives].map((place) => [place, 1])));
  }
  assert.equal(markings.length, 4);
  return markings;
}

async function assertTokensLieIn(page, marking) {
  assert.deepEqual(await tokens(page), marking);
  for (const place of Object.keys(marking)) {
    const token = await page.locator(`.tokens [data-id="${place}"]`).boundingBox();
    assert.ok(encloses(await figure(page, `place: ${place}`).boundingBox(), token), place);
  }
}

describe("the player", () => {
  test("opens at the fault, and steps back and forward by arrow keys", async (t) => {
    const [page, markings] = [await openReport(t, DEADLOCK), markingsOfTheDeadlock()];
    for (const marking of markings.toReversed()) {
      await assertTokensLieIn(page, marking);
      await page.keyboard.press("ArrowLeft");
    }
    for (const marking of [...markings, markings.at(-1)]) {
      await assertTokensLieIn(page, marking);
      await page.keyboard.press("ArrowRight");
    }
  });

  test("steps by its buttons and its list of steps", async (t) => {
    const [page, markings] = [await openReport(t, DEADLOCK), markingsOfTheDeadlock()];
    for (const [name, position] of [["To the start", 0], ["Step forward", 1], ["To the end", 3], ["Step back", 2], ["Register claim", 1]]) {
      await page.locator(".player").getByRole("button", { name }).click();
      await assertTokensLieIn(page, markings[position]);
      assert.equal(await page.locator(".position").textContent(), `Step ${position} of 3`);
    }
  });

  test("moves tokens along the arcs, and plays to the end", async (t) => {
    const page = await openReport(t, DEADLOCK, { reducedMotion: "no-preference" });
    await page.keyboard.press("p");
    await page.waitForFunction(() => document.querySelector(".tokens").getAnimations({ subtree: true }).length > 0);
    await page.locator('.player[aria-busy="false"] [data-action="play"][aria-pressed="false"]').waitFor();
    await assertTokensLieIn(page, markingsOfTheDeadlock().at(-1));
  });

  test("goes round a cycle that gains tokens", async (t) => {
    const page = await openReport(t, ["check", scratchFile("pump.tpn", `place i init 1; place p; place pile; place o;
      trans begin in i out p; trans pump in p out p, pile; trans drain in p, pile out p; trans end in p out o;`), "--no-reduce"]);
    await page.locator(".cycle-start").waitFor();
    const before = (await tokens(page)).pile;
    for (let round = 0; round < 11; round += 1) await page.keyboard.press("ArrowRight");
    assert.deepEqual(await tokens(page), { p: 1, pile: before + 11 });
    assert.match(await page.locator(".position").textContent(), /round 12$/);
  });

  test("ends on the report's marking for every sample, in every language", async (t) => {
    const words = ["check", "examples", "pnml", "xrl/unsound", "tests/reported"];
    const page = await openReport(t, words);
    const faults = reports(...words).filter(({ verdict, findings }) => verdict === "unsound" && findings[0].marking && !findings[0].cycle);
    assert.ok(faults.length >= 20);
    for (const { file, findings } of faults) {
      await page.locator(`#index a:text-is("${file}")`).dispatchEvent("click");
      await page.locator(`.report:not([hidden]) h1 :text-is("${file}")`).waitFor({ state: "attached" });
      assert.deepEqual(await tokens(page), findings[0].marking, file);
    }
  });
});

describe("the panel", () => {
  const highlighted = (page) => page.locator(".highlights > :not([hidden])");

  test("highlights the finding or repair that is chosen, and nothing else", async (t) => {
    const page = await openReport(t, ["explain", scratchFile("graph.json", deadlockingGraph({}))]);
    assert.match(await highlighted(page).getAttribute("class"), /error/);
    const repair = page.getByRole("button", { name: "Repair 1" });
    await repair.click();
    assert.match(await highlighted(page).getAttribute("class"), /good/);
    assert.equal(await highlighted(page).locator(".count").first().textContent(), "1");
    assert.ok(await page.locator(".player").isHidden());
    assert.deepEqual(await tokens(page), {});
    await repair.click();
    assert.equal(await highlighted(page).count(), 0);
  });

  test("lists formulas, and plays a counterexample", async (t) => {
    const page = await openReport(t, ["query", "pnml/deadlock.pnml", "EF final", "AG !marked(covered)"]);
    assert.deepEqual(await page.locator(".card .signed").allTextContents(), ["Holds", "Fails"]);
    assert.deepEqual(await tokens(page), { damage_open: 1, covered: 1 });
    await page.getByRole("button", { name: "Holds" }).click();
    assert.deepEqual(await tokens(page), { end: 1 });
  });

  test("fits a wide and a narrow window, however long the names", async (t) => {
    const first = "callToTask".repeat(12);
    const page = await openReport(t, ["explain", scratchFile("long.json", deadlockingGraph({ first, second: first }).replaceAll("\n", ""))]);
    for (const width of [1280, 380]) {
      await page.setViewportSize({ width, height: 800 });
      const overflows = await page.locator("html, aside").evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
      assert.deepEqual(overflows, [0, 0], `at ${width}`);
    }
  });

  test("shows the line of a file that cannot be read", async (t) => {
    const page = await openReport(t, ["check", scratchFile("broken.xrl", "<route>\n<task></route>")]);
    assert.equal(await page.locator("header .verdict").textContent(), "invalid");
    assert.match(await page.locator(".excerpt").first().innerText(), /^2:/);
  });
});

describe("the drawing", () => {
  test("zooms, pans and fits", async (t) => {
    const page = await openReport(t, DEADLOCK);
    const where = () => figure(page, "place: covered").boundingBox();
    const fitted = await where();
    await page.getByRole("button", { name: "Zoom in" }).click();
    const zoomed = await where();
    assert.ok(zoomed.width > 1.2 * fitted.width);
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(350, 170);
    await page.mouse.up();
    const panned = await where();
    assert.deepEqual([panned.x - zoomed.x, panned.y - zoomed.y].map(Math.round), [50, -30]);
    await page.keyboard.press("0");
    assert.deepEqual(await where(), fitted);
  });

  test("of a large model is the fault's neighbourhood, and opens on the fault", async (t) => {
    const page = await openReport(t, ["check", scratchFile("long.json", deadlockingGraph({ lead: 2100 }))]);
    assert.match(await page.locator(".notice").textContent(), /2,000 of 2,106 nodes/);
    const fault = await page.locator(".highlights .chosen .accent").first().boundingBox();
    assert.ok(fault.width > 20 && encloses(await page.locator(".stage").boundingBox(), fault));
  });

  test("follows the system's dark mode, until the button changes it", async (t) => {
    const page = await openReport(t, DEADLOCK, { colorScheme: "dark" });
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(15, 20, 27)");
    await page.getByRole("button", { name: "Light or dark" }).click();
    assert.equal(await paper(), "rgb(255, 255, 255)");
  });
});

test("a folder has an index, worst first, that can be filtered", async (t) => {
  const page = await openReport(t, ["check", "pnml"]);
  const listed = (cell) => page.locator(`#index tbody tr:not([hidden]) ${cell}`).allTextContents();
  assert.match((await listed(".signed")).join(" "), /^(invalid )*(unsound )+sound( sound)*$/);
  await page.getByRole("button", { name: /^\d+ sound$/ }).click();
  assert.deepEqual(new Set(await listed(".signed")), new Set(["sound"]));
  await page.getByRole("button", { name: /^\d+ sound$/ }).click();
  await page.getByRole("searchbox").fill("PNML livelock");
  assert.deepEqual(await listed("a"), ["pnml/livelock.pnml"]);
  await page.getByRole("link", { name: "pnml/livelock.pnml" }).click();
  await page.locator(".report:not([hidden]) .player").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").waitFor();
});

describe("labels stay text", () => {
  const LABELS = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)><!--",
    `"a" & 'b' &amp; ]]></svg>`,
    "מאשר את ההזמנה 👩🏽‍🔬",
  ];
  const squeezed = (texts) => texts.join("").replace(/\s/g, "");

  for (const label of LABELS) {
    test(label, async (t) => {
      const model = scratchFile("<b>&.json", deadlockingGraph({ name: label, first: label, second: label }));
      const page = await openReport(t, ["explain", model]);
      assert.equal(await page.locator("h1 .quiet").textContent(), label);
      assert.ok((await page.locator(".steps button").allTextContents()).includes(label));
      assert.equal(await page.locator("img, b:not(.help b)").count(), 0);
      const still = await open(t, scratchFile("still.svg", joinwise("check", model, "--format", "svg")));
      for (const document of [page, still]) {
        assert.ok(squeezed(await document.locator(".label text").allTextContents()).includes(squeezed([label, label])));
      }
    });
  }
});
