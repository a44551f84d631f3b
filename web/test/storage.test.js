import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { serve } from "../server.js";
import { Game, launch } from "./driver.js";

const SMALL_WINDOW = { viewport: { width: 800, height: 600 } };
const LEVEL = `(
    map: ["....", "...."],
    party: [(id: "captain", character: "captain", at: [(0, 0)], leader: true)],
    palette: [(id: "crate", character: "crate", at: [(3, 1)])],
    victory: [Reaches(Leader, "goal")],
    places: { "goal": [(3, 0)] },
    events: [(on: Acted, when: [Reaches(Leader, "goal")], then: [Say(Me, "Done.")])],
)`;
const CAMPAIGN = {
  "campaign.ron": `(id: "tale", name: "Tale", levels: [(file: "1.ron"), (file: "2.ron"), (file: "3.ron")])`,
  "1.ron": LEVEL,
  "2.ron": LEVEL,
  "3.ron": LEVEL,
};
const directory = mkdtempSync(join(tmpdir(), "sortie-"));
let browser, site;

before(async () => {
  [browser, site] = await Promise.all([launch(), serve(0)]);
  for (const [name, text] of Object.entries(CAMPAIGN)) writeFileSync(join(directory, name), text);
});
after(async () => {
  await browser.close();
  site.close();
  rmSync(directory, { recursive: true });
});

/** `body` gets a function that opens a tab. All of a test's tabs share their storage. */
function testWithTabs(name, body) {
  test(name, async () => {
    const context = await browser.newContext(SMALL_WINDOW);
    const games = [];
    try {
      await body(async (setUp) => {
        const game = await Game.open({ newContext: () => context }, SMALL_WINDOW);
        games.push(game);
        await setUp?.(game.page);
        await game.page.goto(`${site.url}?probe&seed=1`);
        await game.expect("title");
        return game;
      });
      assert.deepEqual(games.flatMap((game) => game.faults), []);
    } finally {
      await context.close();
    }
  });
}

/** The committed files, read from the database and not from the game's copy. */
function readDatabase(game) {
  return game.page.evaluate(async () => {
    const awaitRequest = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await awaitRequest(indexedDB.open("sortie"));
    const files = database.transaction("files").objectStore("files");
    const [names, contents] = await Promise.all([awaitRequest(files.getAllKeys()), awaitRequest(files.getAll())]);
    database.close();
    return Object.fromEntries(names.map((name, index) => [name, new TextDecoder().decode(contents[index])]));
  });
}

async function readProgress(game) {
  await game.until(() => !told.screen.saving);
  return Object.entries(await readDatabase(game)).find(([name]) => name.startsWith("campaign-"))[1];
}

async function openCampaign(game) {
  await game.press("Single battles");
  await game.pick("Open a level file", Object.keys(CAMPAIGN).map((name) => join(directory, name)));
  await game.press("Begin");
}

/** Stops in the closing dialogue. */
async function winLevel(game) {
  await game.press("Set out");
  await game.expect("browsing");
  await game.tile(0, 0);
  await game.expect("moving");
  await game.tile(3, 0);
  await game.press("Wait");
  await game.until(() => told.screen.name === "dialogue" && !told.screen.saving);
}

testWithTabs("an older tab keeps the other's victory, which counts though that tab closes in its dialogue", async (openTab) => {
  const newer = await openTab();
  await openCampaign(newer);
  await readProgress(newer);
  // Without notifications, the older tab's copy is stale until its own transaction begins.
  const older = await openTab((page) => page.addInitScript(() => (window.BroadcastChannel = class { postMessage() {} })));
  await older.press("Tale");
  await older.press("Options");
  await older.expect("options");

  await winLevel(newer);
  await newer.page.close();
  await older.press("Difficulty");
  await older.until(() => told.screen.message?.includes("changed elsewhere"));
  assert.match(await readProgress(older), /cleared: \{\s*"1\.ron"/);
  await winLevel(older);
  assert.match(await readProgress(older), /cleared: \{\s*"1\.ron".*\s*"2\.ron"/);
});

testWithTabs("format 1 files move from localStorage, and persistent storage is requested", async (openTab) => {
  const names = ["campaign-standing-orders-7f172c09.ron", "save.sortie", "settings.ron", "bestiary.ron"];
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(new URL(`../../tests/format_1/${name}`, import.meta.url), "utf8")]));
  const game = await openTab((page) =>
    page.addInitScript((files) => {
      // Firefox also runs this in a new tab's blank page, which has no storage.
      if (origin === "null") return;
      for (const [name, text] of Object.entries(files)) localStorage.setItem(`sortie/${name}`, text);
      localStorage.setItem("other", "kept");
      navigator.storage.persist = async () => (window.wasPersistenceRequested = true);
    }, files),
  );
  assert.deepEqual(await readDatabase(game), files);
  assert.deepEqual(await game.page.evaluate(() => [Object.keys(localStorage), window.wasPersistenceRequested]), [["other"], true]);
  await game.press("Continue");
  await game.expect("duel");
});

testWithTabs("an export brings a campaign back after the site's data is cleared", async (openTab) => {
  const game = await openTab();
  await openCampaign(game);
  await winLevel(game);
  await game.page.reload();
  await game.press("Saves and replays");
  const [download] = await Promise.all([game.page.waitForEvent("download"), game.press("Export all")]);
  const path = join(directory, download.suggestedFilename());
  await download.saveAs(path);

  await game.page.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase("sortie").onsuccess = resolve)));
  await game.page.reload();
  assert.equal((await game.expect("title")).buttons.Tale, undefined);
  await game.press("Saves and replays");
  await game.pick("Import", path);
  await game.press("Tale");
  await game.expect("camp");
  assert.match(await readProgress(game), /cleared: \{\s*"1\.ron"/);
});

testWithTabs("without storage the game plays, and says that it can't save", async (openTab) => {
  const forbidStorage = () => {
    indexedDB.open = () => {
      throw new DOMException("", "SecurityError");
    };
  };
  const game = await openTab((page) => page.addInitScript(forbidStorage));
  await game.press("Campaign");
  await game.until(() => told.screen.message?.includes("doesn't allow storage"));
  await game.press("Begin");
  await game.expect("scene");
  await game.press("Skip");
  await game.expect("camp");
});
