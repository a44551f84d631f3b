// What depends on the browser: sound, text input, keys, the Back button and screen readers.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { serve } from "../server.js";
import { Game, IS_FIREFOX, launch } from "./driver.js";

const SKIRMISH = fileURLToPath(new URL("../../tests/levels/skirmish.ron", import.meta.url));
const SMALL_WINDOW = { viewport: { width: 800, height: 500 } };
const TOUCH_SCREEN = { viewport: { width: 390, height: 664 }, deviceScaleFactor: 1.5, hasTouch: true };
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {Awaited<ReturnType<typeof serve>>} */
let site;

before(async () => ([browser, site] = await Promise.all([launch(), serve(0)])));
after(async () => {
  await browser.close();
  site.close();
});

/**
 * @param {string} name
 * @param {object} device
 * @param {(game: Game, page: import("playwright-core").Page, url: string) => Promise<void>} body
 */
function testPage(name, device, body) {
  test(name, async () => {
    const game = await Game.open(browser, device);
    try {
      await body(game, game.page, `${site.url}?probe&seed=1`);
      assert.deepEqual(game.faults, []);
    } finally {
      await game.page.context().close();
    }
  });
}

/**
 * Sends a press of `key` and its repeats, and releases it.
 * @param {import("playwright-core").Page} page
 * @param {string} key
 */
async function holdKey(page, key) {
  for (let count = 0; count < 4; count++) await page.keyboard.down(key);
  await page.keyboard.up(key);
}

testPage("sound starts on a first click that comes after loading", SMALL_WINDOW, async (_game, page, url) => {
  // Playwright's `evaluate` counts as a gesture, so the page reports through its console.
  await page.addInitScript(() => {
    window.AudioContext = class extends AudioContext {
      /** @param {AudioContextOptions} [options] */
      constructor(options) {
        super(options);
        this.addEventListener("statechange", () => console.log(`audio: ${this.state}`));
        new PerformanceObserver(() => console.log(`loaded: ${this.state}`)).observe({ type: "mark" });
      }
    };
  });
  /** @param {string} prefix */
  const waitForLine = async (prefix) => (await page.waitForEvent("console", (line) => line.text().startsWith(prefix))).text();
  const [loadedLine] = await Promise.all([waitForLine("loaded"), page.goto(url)]);
  assert.equal(loadedLine, "loaded: suspended");
  const [audioLine] = await Promise.all([waitForLine("audio"), page.mouse.click(5, 5)]);
  assert.equal(audioLine, "audio: running");
});

testPage("a screen reader finds and presses buttons, and Back closes dialogs and then leaves", SMALL_WINDOW, async (game, page, url) => {
  const previousUrl = `${site.url}icon.svg`;
  await page.goto(previousUrl);
  await page.goto(url);
  await game.expect("title");
  // The browser has requested a favicon for `previousUrl`.
  game.faults = game.faults.filter((fault) => !fault.includes("404"));
  /** @param {string} name */
  const getButton = (name) => page.getByRole("button", { name, exact: true });
  await getButton("Settings").dispatchEvent("click");
  await page.getByRole("dialog", { name: "Settings" }).getByRole("heading", { name: "Settings" }).waitFor();
  assert.equal(await getButton("Single battles").count(), 0);
  assert.equal(await page.getAttribute("#game", "aria-activedescendant"), await getButton("Close").getAttribute("id"));

  // This button is scrolled out of view in a small window.
  await getButton("Keys").dispatchEvent("click");
  await game.expect("keys");
  for (const screen of ["settings", "title"]) {
    await page.evaluate(() => history.back());
    await game.expect(screen);
  }
  // A dialog that is closed by a key leaves a history entry, which must not cost a second press.
  await game.press("Settings");
  await game.expect("settings");
  await game.keys("Escape");
  await game.expect("title");
  await page.evaluate(() => history.back());
  await page.waitForURL(previousUrl);
});

testPage("a save is named in a real text field, and held keys act once", TOUCH_SCREEN, async (game, page, url) => {
  await page.goto(url);
  await game.expect("title");
  await page.setInputFiles("#picker", SKIRMISH);
  await game.expect("briefing");
  await holdKey(page, "Enter");
  await game.expect("browsing");
  await game.keys("ArrowDown");
  await page.locator("#announcements", { hasText: /Healer, yours, 20 of 20 HP/ }).waitFor({ state: "attached" });

  // The M key of a Russian layout.
  await page.dispatchEvent("#game", "keydown", { key: "ь", code: "KeyM" });
  await page.dispatchEvent("#game", "keyup", { key: "ь", code: "KeyM" });
  await game.press("Save");
  const field = page.getByRole("textbox", { name: "Save the battle" });
  await field.waitFor();
  await holdKey(page, "Escape");
  await game.expect("pause");
  await game.press("Save");
  await field.click();
  await page.keyboard.type("ab");
  await game.keys("Shift+ArrowLeft", "Control+x", "Home", "Control+v");
  await game.until(() => told.screen.text === "ba");
  if (!IS_FIREFOX) {
    // Only Chromium can simulate an input method. The Enter that ends a composition doesn't submit.
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  }
  await page.keyboard.insertText("日本");
  await holdKey(page, "Enter");
  await page.locator("#announcements", { hasText: "Saved as “b日本a”" }).waitFor({ state: "attached" });
  assert.equal(await page.evaluate(() => document.activeElement?.id), "game");
});
