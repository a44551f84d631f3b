import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { serve } from "../server.js";
import { Game, LAPTOP, PHONE, launch } from "./driver.js";

const SKIRMISH = fileURLToPath(new URL("../../tests/levels/skirmish.ron", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "sortie-"));
let browser, site;

before(async () => ([browser, site] = await Promise.all([launch(), serve(0, "/some/sub-path/")])));
after(async () => {
  await browser.close();
  site.close();
  rmSync(scratch, { recursive: true });
});

/** A test on a page of its own. Unless it deals with them itself, the page must have no faults. */
function onPage(name, device, play) {
  test(name, async () => {
    const game = await Game.open(browser, device);
    try {
      await play(game, (query = "") => game.page.goto(`${site.url}?probe&seed=1&${query}`));
      assert.deepEqual(game.faults, []);
    } finally {
      await game.page.context().close();
    }
  });
}

test("the download is at most 7 MB", () => assert.ok(site.bytes <= 7_000_000, `${site.bytes} bytes`));

onPage("a broken level shows its errors as text, and a dropped one is won by mouse across a reload", LAPTOP, async (game, visit) => {
  const broken = join(scratch, "<b>broken.ron");
  writeFileSync(broken, readFileSync(SKIRMISH, "utf8").replace("assault", "<img src=x onerror=alert(1)>"));
  await visit();
  await game.press("Single battles");
  await game.pick("Open a level file", broken);
  assert.match((await game.expect("problems")).problems, /unknown template `<img src=x.*\n.*<b>broken.ron:9:77/);
  assert.equal(await game.page.locator("b, img[src=x]").count(), 0);

  await game.drop(SKIRMISH);
  await game.press("Begin");
  await game.expect("browsing");
  await game.tile(0, 1);
  await game.expect("moving");
  await game.at(300, 300, "right");
  await game.expect("browsing");
  await game.tile(0, 1);
  await game.tile(4, 1);
  await game.press("Lunge");
  await game.press("Step by step");
  await game.expect("duel");
  await game.until(() => !told.screen.saving);
  await game.page.reload();
  await game.press("Continue");
  await game.expect("duel");
  await game.press("Lunge");
  await game.expect("victory");

  await game.page.evaluate(() => (IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }));
  const download = game.page.waitForEvent("download");
  await game.press("Save a replay");
  await game.until(() => told.screen.message?.includes("storage is full"));
  assert.match(execFileSync(process.env.SORTIE, ["replay", await (await download).path()]).toString(), /Victory/);
});

onPage("a turn is played by touch on a phone, with pinch and drag", PHONE, async (game, visit) => {
  await visit("level=the_ford");
  await game.press("Begin");
  await game.skipTo("browsing");
  assert.deepEqual(await game.page.evaluate(() => [game.width, game.height]), [780, 1688]);
  // The knight walks up to the nearest footpad.
  await game.tile(2, 4);
  await game.expect("moving");
  await game.tile(3, 5);
  await game.until(() => told.screen.buttons["Move here"]);
  await game.tile(3, 5);
  await game.expect("actions");
  await game.tile(4, 5);
  await game.expect("aiming");
  await game.press("Attack");
  await game.skipUntil(() => told.events.some((line) => line.event === "act"));
  await game.skipTo("browsing");
  await game.press("End turn");
  await game.confirmEndOfTurn();
  await game.skipUntil(() => told.events.some((line) => line.turn === 2));

  const { tile_side: side } = await game.skipTo("browsing");
  await game.swipe([[170, 250], [220, 250]], [[150, 250], [240, 250]]);
  const { first_tile: [left] } = await game.until((side) => told.screen.tile_side > 1.7 * side, side);
  await game.swipe([[300, 250]], [[200, 250]]);
  await game.until((left) => told.screen.first_tile[0] < left - 50, left);
  assert.equal(await game.page.evaluate(() => visualViewport.scale), 1);
});

onPage("in a frame, a seeded battle has the desktop's events", LAPTOP, async (game) => {
  const outer = new URL("/outer.html", site.url).href;
  const frame = `<iframe src="${site.url}?probe&seed=9&level=the_mill" style="border:0;width:800px;height:450px"></iframe>`;
  await game.page.route(outer, (route) => route.fulfill({ contentType: "text/html", body: `<link rel=icon href="data:,"><body style="margin:0;height:3000px">${frame}<input>` }));
  await game.page.goto(outer);
  game.frame = game.page.frames()[1];
  await game.press("Begin");
  await game.skipTo("browsing");
  await game.keys("Tab", "ArrowDown", "Escape", "f", "f", "f");
  for (let turn = 1; (await game.skipTo("browsing", "defeat")).name === "browsing"; turn++) {
    await game.keys("e");
    await game.confirmEndOfTurn();
    await game.skipUntil((turn) => told.events.some((line) => line.turn > turn || line.event === "end"), turn);
  }
  const desktop = execFileSync(process.env.SORTIE, ["run", "the_mill", "--seed", "9", "--player", "idle", "--json"]);
  assert.deepEqual(await game.events(), desktop.toString().trim().split("\n").map((line) => JSON.parse(line)));
  assert.deepEqual(await game.page.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "IFRAME"]);
});

onPage("sound starts on a gesture, the game follows the window, and a crash is told in words", LAPTOP, async (game, visit) => {
  await game.page.addInitScript(() => {
    window.AudioContext = class extends AudioContext {
      constructor(...options) {
        window.audio = super(...options);
      }
    };
  });
  await visit("level=nowhere");
  assert.match((await game.expect("problems")).problems, /no built-in level has this name/);
  await game.press("Title screen");
  await game.until(() => audio.state === "running");
  await game.page.setViewportSize({ width: 500, height: 700 });
  await game.until(() => game.width === 500 && game.height === 700 && told.screen.buttons.Campaign?.[0] === 250);

  assert.deepEqual(game.faults, []);
  // Breaking the page's side of the interface is the one way to make the game itself stop.
  await game.page.evaluate(() => (sortiePage.probe = () => { throw new Error("<i>broken</i>"); }));
  await game.keys("Enter");
  await game.page.getByText("the game has stopped").waitFor();
  assert.match(await game.page.textContent("#details"), /<i>broken<\/i>/);
  game.faults = [];
});

onPage("a gamepad starts the campaign and plays a turn", LAPTOP, async (game, visit) => {
  await game.page.addInitScript(() => {
    const button = () => Object.create(GamepadButton.prototype, { pressed: { value: false, writable: true }, value: { value: 0, writable: true } });
    const fields = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, button) };
    window.pad = Object.create(Gamepad.prototype, Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, { value }])));
    navigator.getGamepads = () => [pad];
  });
  const [A, B, Y, RB, RIGHT] = [0, 1, 3, 5, 15];
  const push = (index) => game.page.evaluate(async (index) => {
    // The game looks at the pad once a frame.
    for (const pressed of [true, false]) {
      Object.assign(pad.buttons[index], { pressed, value: Number(pressed) });
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    }
  }, index);
  await visit();
  const setOut = [["title", A], ["welcome", A], ["scene", B], ["camp", A], ["dialogue", B]];
  // The captain steps to where no foe is in reach and waits, which brings up a prompt.
  const turn = [["browsing", RB], ["moving", RIGHT], ["moving", A], ["actions", A], ["dialogue", B], ["browsing", Y], ["end turn", A]];
  for (const [screen, button] of [...setOut, ...turn]) {
    await game.expect(screen);
    await push(button);
  }
  await game.until(() => told.events.some((line) => line.side === "enemy"));
  assert.equal((await game.events()).find((line) => line.event === "move").unit, "captain");
});

onPage("the editor's work outlasts a reload, and its download differs only by what was painted", LAPTOP, async (game, visit) => {
  const [file, original] = [join(scratch, "mine.ron"), readFileSync(SKIRMISH, "utf8").replace(/\r?\n/g, "\r\n")];
  writeFileSync(file, original);
  await visit();
  await game.press("Level editor");
  await game.pick("Open a level file", file);
  await game.expect("editor");
  await game.tile(3, 0);
  await game.until(() => sortiePage.listFiles().some((name) => name.startsWith("unsaved-") && new TextDecoder().decode(sortiePage.readFile(name)).includes("..FF..")));

  const asked = [];
  game.page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.accept()));
  await game.page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
  await game.press("Level editor");
  await game.press("mine.ron");
  await game.until(() => told.screen.message?.includes("recovered"));
  await game.expect("editor");

  const [download] = await Promise.all([game.page.waitForEvent("download"), game.press("Download")]);
  assert.equal(download.suggestedFilename(), "mine.ron");
  const painted = original.replace('"..F..."', '"..FF.."');
  assert.notEqual(painted, original);
  assert.equal(readFileSync(await download.path(), "utf8"), painted);
});

onPage("a failed download is told in words", LAPTOP, async (game, visit) => {
  for (const file of ["sortie_bg.wasm", "sortie.js", "main.js"]) {
    await game.page.route(`**/${file}`, (route) => route.fulfill({ status: 503 }), { times: 1 });
    await visit();
    await game.page.getByText("could not be downloaded").waitFor();
  }
  game.faults = game.faults.filter((fault) => !fault.includes("503"));
});

onPage("a browser without WebGL2 is told so", LAPTOP, async (game, visit) => {
  await game.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await visit();
  await game.page.getByText("needs WebGL2").waitFor();
});
