// Downloads and starts the game, and does for it what only a page can. Its other side is src/web.rs.

import { createBridge } from "./bridge.js";
import { isBrowserShortcut } from "./shortcuts.js";
import { FileStore } from "./storage.js";

const [canvas, cover, progress, status, details, reload, picker] =
  ["game", "cover", "progress", "status", "details", "reload", "picker"].map((id) => document.getElementById(id));

let failed = false;

// The first failure is the cause; any later ones follow from it.
function fail(words, detail = "") {
  if (failed) return;
  failed = true;
  status.textContent = words;
  details.textContent = detail;
  details.hidden = !detail;
  progress.hidden = true;
  cover.hidden = reload.hidden = false;
}

function crash(why) {
  if (!failed) console.error(why);
  fail("Sorry: the game has stopped because of an error.", String(why));
}

globalThis.sortiePage = {
  parameter: (name) => new URLSearchParams(location.search).get(name) ?? undefined,
  ready() {
    cover.hidden = !failed;
    performance.mark("playable");
    // Inside another page, the keyboard is taken only once the game is clicked.
    if (window === top) canvas.focus();
  },
  fail: crash,
  ...createBridge(canvas),
  pickFile: () => picker.click(),
  warnOnLeaving: (isUnsaved) => (onbeforeunload = isUnsaved ? (event) => event.preventDefault() : null),
  probe: (line) => dispatchEvent(new CustomEvent("sortie", { detail: line })),
  download(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

function connectStore(store, game) {
  let pendingWriteCount = 0;
  Object.assign(sortiePage, {
    listFiles: () => store.listNames(),
    readFile: (name) => store.read(name),
    writeFile: (name, bytes) => store.write(name, bytes),
    requestTransaction() {
      pendingWriteCount++;
      store.runTransaction(game.runTransaction).then((error) => {
        pendingWriteCount--;
        game.finishTransaction(error);
      });
    },
  });
  addEventListener("beforeunload", (event) => pendingWriteCount > 0 && event.preventDefault());
}

function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

// A browser lets sound start only from a gesture, and the game makes its context before any.
function startAudioOnGesture() {
  if (!window.AudioContext) return;
  window.AudioContext = class extends AudioContext {
    constructor(...options) {
      super(...options);
      for (const gesture of ["pointerdown", "pointerup", "touchend", "keydown"]) {
        addEventListener(gesture, () => this.state !== "running" && this.resume(), true);
      }
    }
  };
}

function keepInputForGame() {
  const keep = (event) => event.preventDefault();
  for (const type of ["contextmenu", "wheel", "gesturestart"]) canvas.addEventListener(type, keep, { passive: false });
  canvas.addEventListener("pointerdown", () => canvas.focus());
  canvas.addEventListener("keydown", (event) => {
    if (!isBrowserShortcut(event)) keep(event);
  });
}

function acceptFiles(started) {
  async function open(files) {
    const game = await started;
    // A folder can't be read. The game then says that it is empty.
    const read = (file) => file.slice(0, game.largestFile(file.name) + 1).arrayBuffer().catch(() => new ArrayBuffer(0));
    const contents = await Promise.all(files.map(read));
    // All in one go, so that a frame finds a level together with its data and pictures.
    files.forEach((file, index) => game.openFile(file.name, new Uint8Array(contents[index])));
    canvas.focus();
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open([...event.dataTransfer.files]);
  });
  picker.addEventListener("change", async () => {
    await open([...picker.files]);
    // So that the same file can be picked again once it is mended.
    picker.value = "";
  });
}

// Compiles as it downloads. The size is the build's, since a compressing server tells none.
async function download() {
  const response = await fetch(new URL("sortie_bg.wasm", import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const total = Number(document.querySelector("script[data-bytes]").dataset.bytes);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      received += chunk.length;
      progress.value = received / total;
      if (!failed) status.textContent = received < total ? `Downloading… ${Math.floor(100 * progress.value)}%` : "Starting…";
      next.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

async function start() {
  const never = new Promise(() => {});
  if (!hasWebGl2() || !window.WebAssembly) {
    fail("Sortie needs WebGL2 and WebAssembly, which this browser lacks or has switched off.");
    return never;
  }
  // sortie.js captures `AudioContext` when it is imported.
  startAudioOnGesture();
  const [game, module, store] = await Promise.all([import("./sortie.js"), download(), FileStore.open()]).catch((why) => {
    fail("The game could not be downloaded. Check your connection.", why.message);
    return never;
  });
  addEventListener("error", (event) => event.error && crash(event.error));
  canvas.addEventListener("webglcontextlost", () => fail("The browser has taken the graphics away from the game."));
  // The engine would trust this over the pixel density, and under device emulation the two disagree.
  delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
  keepInputForGame();
  connectStore(store, game);
  await game.default({ module_or_path: module }).catch(crash);
  return game;
}

acceptFiles(start());
