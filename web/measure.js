// Prints the built site's size, its time to the first playable frame, and the speed of its rules.

import { readFileSync } from "node:fs";

import { serve } from "./server.js";
import { Game, launch } from "./test/driver.js";

const level = [...readFileSync(process.argv[2] ?? new URL("../benches/battle.ron", import.meta.url))];
const [browser, site] = await Promise.all([launch(), serve(0)]);
console.log(`Download: ${(site.bytes / 1e6).toFixed(2)} MB gzipped`);

for (const megabits of [Infinity, 20]) {
  const { page } = await Game.open(browser);
  const network = await page.context().newCDPSession(page);
  const downloadThroughput = megabits === Infinity ? -1 : (megabits * 1e6) / 8;
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", { offline: false, latency: 0, downloadThroughput, uploadThroughput: -1 });
  await page.goto(`${site.url}?level=the_ford`);
  const playable = await page.waitForFunction(() => performance.getEntriesByName("playable")[0]?.startTime);
  console.log(`Playable at ${megabits} Mbit/s: ${((await playable.jsonValue()) / 1000).toFixed(1)} s`);
  if (megabits !== Infinity) {
    // With no more frames asked for, drawing in software doesn't take the cores.
    await page.evaluate(() => (window.requestAnimationFrame = () => 0));
    const rate = () => page.evaluate(async (level) => {
      const { simulate } = await import("./sortie.js");
      const start = performance.now();
      return (1000 * simulate(new Uint8Array(level), 500, 10)) / (performance.now() - start);
    }, level);
    const rates = [await rate(), await rate(), await rate(), await rate()];
    console.log(`Rules: ${Math.round(Math.max(...rates))} decisions a second`);
  }
  await page.context().close();
}
await browser.close();
site.close();
