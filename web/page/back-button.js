// Makes the browser's Back button close a dialog, by adding a history entry for each open one.

import { isBrowserShortcut } from "./shortcuts.js";

/** @import { SendMessage } from "./messages.js" */

export class BackButton {
  #dialogDepth = 0;
  /** How many of the entries up to the current one were added here. They outlast a reload. */
  #entryCount = getEntryCount();
  /** Entries are added only after input to the game, so that pressing Back repeatedly leaves the page. */
  #mayAddEntries = false;

  /** @param {SendMessage} sendMessage */
  constructor(sendMessage) {
    const allowEntries = () => {
      this.#mayAddEntries = true;
      this.#addEntries();
    };
    addEventListener("click", allowEntries, true);
    // iOS may send no click for a tap on the canvas. Other buttons are the mouse's own Back and Forward.
    addEventListener("pointerup", (event) => event.button === 0 && allowEntries(), true);
    addEventListener("keydown", (event) => isBrowserShortcut(event) || allowEntries(), true);
    addEventListener("popstate", () => {
      const isBackward = getEntryCount() < this.#entryCount;
      this.#entryCount = getEntryCount();
      this.#mayAddEntries = false;
      if (!isBackward) return;
      if (this.#dialogDepth > 0) sendMessage({ action: "Back" });
      // The entry was left by a dialog that was closed in another way.
      else history.back();
    });
  }

  /** @param {number} dialogDepth How many dialogs Back can close. */
  setDialogDepth(dialogDepth) {
    this.#dialogDepth = dialogDepth;
    this.#addEntries();
  }

  #addEntries() {
    while (this.#mayAddEntries && this.#entryCount < this.#dialogDepth) {
      history.pushState({ entryCount: ++this.#entryCount }, "");
    }
  }
}

/** @returns {number} */
function getEntryCount() {
  return history.state?.entryCount ?? 0;
}
