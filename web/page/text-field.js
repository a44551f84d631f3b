// Covers the game's text field with a real one, which has the phone's keyboard, input methods, the
// clipboard and selection. iOS raises its keyboard only when the player taps such an element.

import { applyBounds } from "./messages.js";

/** @import { ScreenNode, SendMessage } from "./messages.js" */

/** The `keyCode` of a key that an input method has used. Safari ends the composition before it. */
const INPUT_METHOD_KEY_CODE = 229;

export class TextField {
  /** A `textarea`, because the game's field wraps a long text. */
  #element = Object.assign(document.createElement("textarea"), { id: "field", hidden: true, spellcheck: false, enterKeyHint: "done" });
  /** @type {number | undefined} */
  #nodeId;
  /** Until a key goes down in the field, a repeat comes from the key that opened it. */
  #acceptsRepeats = false;
  #canvas;
  #sendMessage;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {SendMessage} sendMessage
   */
  constructor(canvas, sendMessage) {
    this.#canvas = canvas;
    this.#sendMessage = sendMessage;
    canvas.after(this.#element);
    this.#element.addEventListener("input", () => this.#sendText());
    // Some phones' keyboards send no `keydown` for Enter.
    this.#element.addEventListener("beforeinput", (event) => {
      if (event.inputType !== "insertLineBreak") return;
      event.preventDefault();
      sendMessage({ action: "Confirm" });
    });
    addEventListener("keydown", (event) => this.#handleKey(event), true);
  }

  /** @param {ScreenNode | undefined} node The game's text field, if it shows one. */
  showNode(node) {
    const element = this.#element;
    if (!node && element === document.activeElement) this.#canvas.focus();
    element.hidden = !node;
    if (node) applyBounds(element, node);
    // After the first update the element has the newer text, which an echo must not replace.
    if (node && node.id !== this.#nodeId) {
      Object.assign(element, { value: node.value, maxLength: node.max_length, ariaLabel: node.name });
      this.#acceptsRepeats = false;
      if (document.hasFocus()) element.focus({ preventScroll: true });
    }
    this.#nodeId = node?.id;
  }

  #sendText() {
    const text = this.#element.value.replace(/\p{Cc}+/gu, " ");
    if (text !== this.#element.value) this.#element.value = text;
    this.#sendMessage({ text: text.toWellFormed() });
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    if (this.#element.hidden || (event.target !== this.#element && event.target !== this.#canvas)) return;
    // A click on the dialog gives the canvas the focus, but the keys still belong to the field.
    event.stopPropagation();
    this.#element.focus({ preventScroll: true });
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE) return;

    this.#acceptsRepeats ||= !event.repeat;
    const action = findAction(event);
    if (action || !this.#acceptsRepeats) event.preventDefault();
    if (action && !event.repeat) this.#sendMessage({ action });
  }
}

/** @param {KeyboardEvent} event */
function findAction({ key, shiftKey }) {
  if (key === "Enter") return "Confirm";
  if (key === "Escape") return "Back";
  if (key === "Tab") return shiftKey ? "Previous" : "Next";
}
