// Plays the built site in Chromium or Firefox. It waits for what the game says, never for time.

import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

import { launchFirefox } from "./firefox.js";

export const IS_FIREFOX = process.env.SORTIE_BROWSER === "firefox";
export const LAPTOP = { viewport: { width: 1024, height: 600 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** The dialogs that stop a battle until they are read, and the button that passes each. */
const WAYS_ON = { dialogue: "Skip", scene: "Skip", "level up": "Continue" };

export function launch() {
  if (IS_FIREFOX) return launchFirefox();
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath = process.env.CHROMIUM ?? execSync(find).toString().trim();
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--autoplay-policy=document-user-activation-required"];
  return chromium.launch({ executablePath, args });
}

export class Game {
  /** Console errors, uncaught exceptions, and requests to any other host. */
  faults = [];

  static async open(browser, device = LAPTOP) {
    const game = new Game();
    // Playwright's tap sends no event to Firefox.
    game.byTouch = Boolean(device.hasTouch) && !IS_FIREFOX;
    game.page = await (await browser.newContext(device)).newPage();
    game.frame = game.page.mainFrame();
    game.page.setDefaultTimeout(180_000);
    game.page.on("console", (message) => message.type() === "error" && game.faults.push(message.text()));
    game.page.on("pageerror", (error) => game.faults.push(String(error)));
    game.page.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) game.faults.push(request.url());
    });
    await game.page.addInitScript(() => {
      window.told = { screen: { buttons: {} }, events: [], changes: 0 };
      addEventListener("sortie", ({ detail }) => {
        const line = JSON.parse(detail);
        if (line.event === "screen" && line.name !== told.screen.name) told.changes++;
        if (line.event === "screen") told.screen = line;
        else told.events.push(line);
      });
    });
    return game;
  }

  async until(isReady, argument) {
    await this.frame.waitForFunction(isReady, argument, { polling: 50 }).catch(async (error) => {
      throw new Error(`stuck at ${JSON.stringify(await this.screen())}\n${this.faults.join("\n")}`, { cause: error });
    });
    return this.screen();
  }

  screen = () => this.frame.evaluate(() => told.screen);
  events = () => this.frame.evaluate(() => told.events);
  expect = (...names) => this.until((names) => names.includes(told.screen.name) && cover.hidden, names);

  /** Clicks or taps once. Near the previous click, it first waits until that can't make a double click. */
  async at(x, y, button = "left") {
    await this.until(([x, y]) => {
      const isNear = ([left, top], distance, from) => Math.hypot(left - from[0], top - from[1]) < distance;
      const [sent, seen] = [told.click, told.screen.last_click];
      if (!sent || !isNear([x, y], 30, sent.position)) return true;
      return seen.count > sent.count && isNear(seen.position, 2, sent.position) && !seen.guarded;
    }, [x, y]);
    await this.frame.evaluate((position) => {
      told.click = told.screen.last_click && { position, count: told.screen.last_click.count };
    }, [x, y]);
    await (this.byTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y, { button }));
  }

  /** Like `until`, but skips any talk and gained levels on the way. */
  async skipUntil(isReady, argument) {
    for (;;) {
      await this.until(`told.screen.name in ${JSON.stringify(WAYS_ON)} || (${isReady})(${JSON.stringify(argument)})`);
      const [screen, changes] = await this.frame.evaluate(() => [told.screen, told.changes]);
      if (!(screen.name in WAYS_ON)) return screen;
      await this.press(WAYS_ON[screen.name]);
      // The next talk may begin before a poll has seen this one end.
      await this.until((changes) => told.changes > changes, changes);
    }
  }

  skipTo = (...names) => this.skipUntil((names) => names.includes(told.screen.name), names);

  /** Presses a button that asks for a file, and gives it one. */
  async pick(button, path) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(button)]);
    await picker.setFiles(path);
  }

  async press(button) {
    // A position from the middle of a dialog's opening animation can miss the button.
    const isAtRest = (button) => told.screen.buttons[button] && !told.screen.animating && cover.hidden;
    const { buttons } = await this.until(isAtRest, button);
    await this.at(...buttons[button]);
  }

  async tile(x, y) {
    const { first_tile: [left, top], tile_side: side } = await this.until(() => told.screen.tile_side > 0);
    await this.at(left + x * side, top + y * side);
  }

  /** The question grows by a line if foresight finds the leader in peril, so this waits for that. */
  async confirmEndOfTurn() {
    await this.until(() => ["end turn", "peril"].includes(told.screen.name) && !told.screen.thinking);
    await this.press("End turn");
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Drags a file from the desktop onto the page. */
  async drop(path) {
    const input = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await input.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }

  /** Puts fingers down at the first points, and moves them to the second. */
  async swipe(from, to) {
    const input = await this.page.context().newCDPSession(this.page);
    for (const [type, points] of [["touchStart", from], ["touchMove", to], ["touchEnd", []]]) {
      await input.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    }
  }
}
