// Starts the system's Firefox, which Playwright drives through WebDriver BiDi.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { firefox } from "playwright-core";

const PREFERENCES = {
  "webgl.force-enabled": true,
  // The policy that users have, which automation would turn off.
  "media.autoplay.default": 1,
  "media.autoplay.block-webaudio": true,
  // Playwright misses a navigation to a page in the back-forward cache.
  "browser.sessionhistory.max_total_viewers": 0,
};

/** Firefox has WebGL2 only on a display, and runs an `AudioContext` only with a sound server. It gets one of each. */
export async function launchFirefox() {
  const executablePath = process.env.FIREFOX ?? execSync("command -v firefox-esr || command -v firefox").toString().trim();
  const directory = mkdtempSync(join(tmpdir(), "sortie-"));
  const socket = join(directory, "socket");
  const soundServer = spawn(
    "pulseaudio",
    ["-n", "--exit-idle-time=-1", "-L", "module-null-sink", "-L", `module-native-protocol-unix socket=${socket} auth-anonymous=1`],
    { env: { PATH: process.env.PATH, HOME: directory, XDG_RUNTIME_DIR: directory }, stdio: "ignore" },
  );
  const xvfb = spawn("Xvfb", "-displayfd 1 -screen 0 1400x1100x24 -nolisten tcp".split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => {
    for (const server of [soundServer, xvfb]) server.kill();
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  });
  const display = `:${String(await once(xvfb.stdout, "data")).trim()}`;
  xvfb.stdout.destroy();
  for (const server of [soundServer, xvfb]) server.unref();

  const env = { ...process.env, DISPLAY: display, MOZ_ENABLE_WAYLAND: "0", PULSE_SERVER: `unix:${socket}` };
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, headless: false, env, firefoxUserPrefs: PREFERENCES });
  adaptProtocol(browser);
  return browser;
}

/**
 * Changes two things that Playwright has no option for. It sends a command for every context that Firefox ESR 153
 * doesn't implement. It also runs a script in every page as if from a gesture, which would allow autoplay.
 * @param {any} browser
 */
function adaptProtocol(browser) {
  const prototype = Object.getPrototypeOf(browser._connection.toImpl(browser)._browserSession);
  const send = prototype.send;
  prototype.send = function (/** @type {string} */ method, /** @type {object} */ parameters) {
    if (method === "emulation.setMediaFeaturesOverride") return Promise.resolve({});
    return send.call(this, method, "userActivation" in parameters ? { ...parameters, userActivation: false } : parameters);
  };
}
