// Exchanges JSON messages with the game. Its other side is src/game/platform/page.rs.

import { BackButton } from "./back-button.js";
import { ScreenMirror } from "./screen-mirror.js";
import { TextField } from "./text-field.js";

/** @import { PageMessage, ScreenUpdate } from "./messages.js" */

/**
 * Returns the functions of `sortiePage` that the game calls in each frame.
 * @param {HTMLCanvasElement} canvas
 */
export function createBridge(canvas) {
  /** @type {string[]} */
  const messages = [];
  /** @param {PageMessage} message */
  const sendMessage = (message) => void messages.push(JSON.stringify(message));

  const mirror = new ScreenMirror(canvas, sendMessage);
  const textField = new TextField(canvas, sendMessage);
  // In an iframe, the history belongs to the embedding page.
  const backButton = window === top ? new BackButton(sendMessage) : undefined;
  /** @type {boolean | undefined} */
  let hasFocus;

  return {
    /** @param {string} json */
    updateScreen(json) {
      /** @type {ScreenUpdate} */
      const update = JSON.parse(json);
      // Moving the focus calls the engine's listeners, so it waits until the frame has returned.
      queueMicrotask(() => {
        mirror.applyUpdate(update);
        textField.showNode(mirror.findNode("text_field"));
        backButton?.setDialogDepth(update.dialog_depth);
      });
    },
    takeMessages() {
      if (hasFocus !== document.hasFocus()) {
        hasFocus = document.hasFocus();
        sendMessage({ has_focus: hasFocus });
      }
      return messages.splice(0);
    },
  };
}
