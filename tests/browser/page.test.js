import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { encloses, figure, isFirefox, open, openReport, tokens } from "./browser.js";
import { deadlockingGraph, joinwise, reports, scratchFile } from "./joinwise.js";

const NEEDS_MEDIA = { skip: isFirefox && "Firefox cannot be told a media feature" };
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

  test("moves tokens along the arcs, and plays to the end", NEEDS_MEDIA, async (t) => {
    const page = await openReport(t, DEADLOCK, { reducedMotion: "no-preference" });
    await page.keyboard.press("p");
    await page.waitForFunction(() => document.querySelector(".tokens").getAnimations({ subtree: true }).length > 0);
    await page.locator('.player[aria-busy="false"] .primary[aria-pressed="false"]').waitFor();
    await assertTokensLieIn(page, markingsOfTheDeadlock().at(-1));
  });

  test("goes round a cycle that gains tokens", async (t) => {
    const page = await openReport(t, ["check", scratchFile("pump.tpn", `place i init 1; place p; place pile; place o;
      trans begin in i out p; trans pump in p out p, pile; trans drain in p, pile out p; trans end in p out o;`), "--no-reduce"]);
    assert.match(await page.locator(".loop").innerText(), /Step \d repeats for ever/);
    const before = (await tokens(page)).pile;
    for (let round = 0; round < 11; round += 1) await page.keyboard.press("ArrowRight");
    assert.deepEqual(await tokens(page), { p: 1, pile: before + 11 });
    assert.match(await page.locator(".position").textContent(), /round 12$/);
    await page.keyboard.press("Shift+P");
    assert.match(await page.locator(".position").textContent(), /round 1[3-9]$/, "playing goes on within the loop");
  });

  test("folds the steps that the fault does not need", async (t) => {
    const graph = JSON.parse(deadlockingGraph({}));
    const chain = ["start", "fork", "a", "b", "c", "merge", "end"];
    graph.nodes.push({ id: "fork", kind: "and" }, { id: "merge", kind: "xor" }, ...[..."abc"].map((id) => ({ id, kind: "task" })));
    graph.edges[0].from = "fork";
    graph.edges.find(({ to }) => to === "end").to = "merge";
    graph.edges.push(...chain.slice(1).map((to, index) => ({ from: chain[index], to })));
    const words = ["check", scratchFile("aside.json", JSON.stringify(graph))];
    const [page, [{ findings }]] = [await openReport(t, words), reports(...words)];
    const steps = await page.locator(".steps button").allTextContents();
    assert.match(steps.at(-1), /^\(\d steps elsewhere\)$/);
    assert.ok(!steps.includes("b") && findings[0].trace.includes("b"));
    assert.deepEqual(await tokens(page), findings[0].marking);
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
  const highlighted = (page) => page.locator("figure:not([hidden]) .highlights > :not([hidden])");

  test("highlights the finding that is chosen, or draws the repair with its new symbol", async (t) => {
    const page = await openReport(t, ["explain", scratchFile("graph.json", deadlockingGraph({}))]);
    const symbols = () => page.locator("figure:not([hidden]) .node > title").allTextContents();
    const parallel = async () => (await symbols()).filter((title) => title.startsWith("AND")).length;
    assert.match(await highlighted(page).getAttribute("class"), /error/);
    assert.equal(await parallel(), 1);
    await page.getByRole("button", { name: "Repair 1" }).click();
    assert.notEqual(await parallel(), 1);
    assert.equal(await highlighted(page).locator(".good .count").textContent(), "1");
    assert.ok(await page.locator(".player").isHidden());
    assert.deepEqual(await tokens(page), {});
  });

  test("draws what a repair adds, strikes out what it removes, and stresses edit by edit", async (t) => {
    const arc = (from, to) => `<arc id="${from}-${to}" source="${from}" target="${to}"/>`;
    const steps = [["i", "a"], ["a", "p"], ["p", "b"], ["b", "q"], ["q", "c"], ["c", "r"], ["r", "d"], ["d", "o"], ["a", "q"], ["c", "o"]];
    const nodes = [..."ipqro"].map((id) => `<place id="${id}"/>`).join("") + [..."abcd"].map((id) => `<transition id="${id}"/>`).join("");
    const words = ["explain", scratchFile("twice.pnml", `<pnml><net id="n">${nodes}${steps.map((ends) => arc(...ends)).join("")}</net></pnml>`)];
    const [page, [{ repairs }]] = [await openReport(t, words), reports(...words)];
    assert.ok(repairs[0].edits.length > 1 && repairs[0].edits.some(({ removes }) => removes.length > 0));
    await page.getByRole("button", { name: "Repair 1" }).click();
    for (const [index, { adds, changes, removes }] of repairs[0].edits.entries()) {
      await page.locator(".chosen [data-edit]").nth(index).click();
      const stressed = page.locator("figure:not([hidden]) .edit:not(.dimmed)");
      const counts = [await stressed.locator(".good .accent").count(), await stressed.locator(".strike").count()];
      assert.deepEqual(counts, [adds.length + changes.length, removes.length]);
    }
  });

  test("says of a formula what the text says, and marks what it names", async (t) => {
    const stuck = scratchFile("stuck.json", deadlockingGraph({}));
    const said = [];
    for (const words of [[stuck, "never(first)", "AF done(end)"], ["pnml/livelock.pnml", "AF final"], ["pnml/livelock.pnml", "AF final", "--fair"]]) {
      const page = await openReport(t, ["query", ...words]);
      const text = joinwise("query", ...words).replace(/\s+/g, " ").toLowerCase();
      for (const line of await page.locator(".verdict, .finding .signed, .told, .finding .particulars > .quiet").allTextContents()) {
        assert.ok(text.includes(line.toLowerCase()), `${line}\n${text}`);
        said.push(line);
      }
      if (words[0] === stuck) assert.equal(await highlighted(page).locator(".badge").count(), 1);
    }
    for (const phrase of [/^Vacuous$/, /the case is stuck/, /then for ever/, /--fair.*would not count/, /--fair.*counts only/]) {
      assert.ok(said.some((line) => phrase.test(line)), String(phrase));
    }
  });

  test("blames a formula file for its own error", async (t) => {
    const formulas = scratchFile("rules.ctl", "AG (");
    const page = await openReport(t, ["query", "pnml/claim.pnml", "--file", formulas]);
    assert.equal(await page.locator("h1 bdi").first().textContent(), formulas);
  });

  test("sets code in its advice as code", async (t) => {
    const page = await openReport(t, ["check", "xrl/unsound/condition.xrl"]);
    assert.equal(await page.locator(".help code").first().textContent(), "timeout");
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

  test("keeps a finding open on a second click, and the zoom on a click on its element", async (t) => {
    const page = await openReport(t, DEADLOCK);
    await page.getByRole("button", { name: "Deadlock" }).click();
    assert.ok(await page.locator(".player").isVisible());
    for (let press = 0; press < 5; press += 1) await page.keyboard.press("+");
    const accent = () => highlighted(page).locator(".accent").first().boundingBox();
    const { width } = await accent();
    await page.locator(".references button").first().click();
    assert.ok(Math.abs((await accent()).width - width) < 1);
    assert.ok(encloses(await page.locator(".stage").boundingBox(), await accent()));
  });

  test("on a phone lies below a drawing that stays in view", async (t) => {
    const viewport = { width: 390, height: 800 };
    const page = await openReport(t, ["explain", "examples/order.bpmn"], { viewport });
    for (const card of await page.locator(".card button.summary").all()) {
      await card.click();
      assert.ok(encloses({ x: 0, y: 0, ...viewport }, await page.locator(".stage").boundingBox()));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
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
    const fault = await page.locator(".highlights > :not([hidden]) .accent").first().boundingBox();
    assert.ok(fault.width > 20 && encloses(await page.locator(".stage").boundingBox(), fault));
  });

  test("opens large enough to read, keeps its marks when all is shown, and ends a run on the fault", async (t) => {
    const page = await openReport(t, ["check", scratchFile("long.json", deadlockingGraph({ lead: 300 }))]);
    const scale = await page.locator(".drawing").evaluate((drawing) => drawing.getScreenCTM().a);
    assert.ok(11 * scale >= 8.5, `scale ${scale}`);
    for (const key of ["Home", "End"]) await page.keyboard.press(key);
    const fault = page.locator(".highlights > :not([hidden]) .accent").first();
    assert.ok(encloses(await page.locator(".stage").boundingBox(), await fault.boundingBox()));
    await page.keyboard.press("0");
    for (const mark of [".token", ".badge"]) assert.ok((await page.locator(mark).first().boundingBox()).width >= 12, mark);
  });

  test("of a route colours the way past a condition that is skipped", async (t) => {
    const route = `<route name="r"><sequence>
      <condition condition="c"><true><task name="set" address="a"><event name="e"/></task></true></condition>
      <wait_all><event_ref name="e"/></wait_all></sequence></route>`;
    const page = await openReport(t, ["check", scratchFile("skip.xrl", route)]);
    const task = await figure(page, "task: set").boundingBox();
    const wires = await Promise.all((await page.locator(".edge.visited .line").all()).map((wire) => wire.boundingBox()));
    const spanning = wires.filter(({ x, width }) => x < task.x && x + width > task.x + task.width);
    assert.equal(spanning.length, 1);
    await page.keyboard.press("Home");
    assert.equal(await page.locator(".edge.visited").count(), 0);
  });

  test("follows the system's dark mode, until the button changes it", NEEDS_MEDIA, async (t) => {
    const page = await openReport(t, DEADLOCK, { colorScheme: "dark" });
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(15, 20, 27)");
    await page.getByRole("button", { name: "Light or dark" }).click();
    assert.equal(await paper(), "rgb(255, 255, 255)");
    await page.reload();
    assert.equal(await paper(), "rgb(255, 255, 255)");
  });
});

describe("the index", () => {
  const listed = (page, cell) => page.locator(`#index tbody tr:not([hidden]) ${cell}`).allTextContents();
  const shownFile = (page) => page.locator(".report:not([hidden]) h1 bdi").first().textContent();

  test("is worst first, and keeps its filter in the address", async (t) => {
    const page = await openReport(t, ["check", "pnml"]);
    assert.match((await listed(page, ".signed")).join(" "), /^(invalid )*(unsound )+sound( sound)*$/);
    await page.getByRole("button", { name: /^\d+ sound$/ }).click();
    await page.reload();
    assert.deepEqual(new Set(await listed(page, ".signed")), new Set(["sound"]));
    await page.getByRole("button", { name: /^\d+ sound$/ }).click();
    await page.getByRole("searchbox").fill("PNML livelock");
    await page.getByRole("link", { name: "pnml/livelock.pnml" }).click();
    await page.locator(".report:not([hidden]) .player").waitFor();
    assert.match(await page.title(), /^livelock.pnml .*: unsound/);
    await page.reload();
    await page.keyboard.press("Escape");
    await page.getByRole("searchbox").waitFor();
    assert.deepEqual(await listed(page, "a"), ["pnml/livelock.pnml"]);
  });

  test("links to a model by its path, and says when a link matches nothing", async (t) => {
    const odd = scratchFile("a+b & 100% #1.json", deadlockingGraph({}));
    const link = await (await openReport(t, ["check", "pnml", odd])).getByRole("link", { name: odd }).getAttribute("href");
    assert.equal(await shownFile(await openReport(t, ["check", "examples", odd], { fragment: link })), odd);
    const page = await openReport(t, ["check", "examples"], { fragment: link });
    assert.ok((await page.getByRole("alert").innerText()).includes(`no model '${odd}'`));
  });

  test("finds any finding, a kind by its name, a verdict as a word, and letters without their accents", async (t) => {
    const accented = scratchFile("accents.json", deadlockingGraph({ name: "Prüfung" }));
    const words = ["explain", "pnml", "tests/reported", accented];
    const [page, all] = [await openReport(t, words), reports(...words)];
    const filesWith = (condition) => all.filter(condition).map(({ file }) => file).sort();
    const isDead = ({ kind }) => kind === "dead_transition";
    assert.ok(all.some(({ findings }) => findings.findIndex(isDead) > 0));
    for (const [typed, files] of [
      ["dead_transition", filesWith(({ findings }) => findings.some(isDead))],
      ["sound", filesWith(({ verdict }) => verdict === "sound")],
      ["prufung", [accented]],
    ]) {
      await page.getByRole("searchbox").fill(typed);
      assert.deepEqual((await listed(page, "a")).sort(), files, typed);
    }
  });

  test("gives a finding the width of a phone", async (t) => {
    const page = await openReport(t, ["check", "pnml"], { viewport: { width: 390, height: 800 } });
    assert.ok((await page.locator(".clamped").first().boundingBox()).width > 340);
  });
});

test("pages in frames side by side keep their keys, links and players to themselves", async (t) => {
  const framed = (...words) => {
    const text = joinwise(...words, "--format", "html").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    return `<iframe sandbox="allow-scripts" width="1200" height="380" srcdoc="${text}"></iframe>`;
  };
  const page = await open(t, scratchFile("notebook.html", `<!DOCTYPE html><meta charset="utf-8">${framed("check", "pnml")}${framed(...DEADLOCK)}`));
  const [folder, single] = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame());
  await folder.getByRole("searchbox").fill("deadlock");
  await folder.getByRole("link", { name: "pnml/deadlock.pnml" }).click();
  await folder.locator(".report:not([hidden]) h1").press("Home");
  assert.equal(await folder.locator(".position").textContent(), "Step 0 of 3");
  assert.equal(await single.locator(".position").textContent(), "Step 3 of 3");
  assert.ok(page.url().endsWith("notebook.html"));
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
