// Mirrors the game's screen in invisible elements, for screen readers.

import { applyBounds } from "./messages.js";

/** @import { ScreenNode, ScreenUpdate, SendMessage } from "./messages.js" */

/** `TextField` shows the text field, so its node gets an empty element. */
const TAG_NAMES = { text: "p", heading: "h2", button: "button", disabled_button: "button", text_field: "span" };

export class ScreenMirror {
  /** @type {Map<number, {node: ScreenNode, element: HTMLElement}>} */
  #entries = new Map();
  #container = Object.assign(document.createElement("div"), { id: "mirror" });
  #liveRegion = Object.assign(document.createElement("div"), { id: "announcements", ariaLive: "polite" });
  #canvas;
  #sendMessage;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {SendMessage} sendMessage
   */
  constructor(canvas, sendMessage) {
    this.#canvas = canvas;
    this.#sendMessage = sendMessage;
    canvas.after(this.#container, this.#liveRegion);
    // A held Enter would click a focused button repeatedly.
    this.#container.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
      if (event.key === "Escape" && !event.repeat) sendMessage({ action: "Back" });
    });
  }

  /** @param {ScreenUpdate} update */
  applyUpdate(update) {
    for (const node of update.nodes) {
      const element = this.#entries.get(node.id)?.element ?? this.#createElement(node);
      this.#entries.set(node.id, { node, element });
      element.ariaDescription = node.description || null;
      if (node.role === "button") applyBounds(element, node);
    }
    if (update.order) this.#reorderElements(update.order);

    this.#container.role = update.dialog_name === null ? null : "dialog";
    this.#container.ariaLabel = update.dialog_name;
    // The canvas keeps the real focus, so that the game gets the keys.
    if (update.focus === null) this.#canvas.removeAttribute("aria-activedescendant");
    else this.#canvas.setAttribute("aria-activedescendant", `node-${update.focus}`);
    if (update.announcement !== null) {
      this.#liveRegion.replaceChildren(Object.assign(document.createElement("p"), { textContent: update.announcement }));
    }
  }

  /** @param {ScreenNode["role"]} role */
  findNode(role) {
    return [...this.#entries.values()].find(({ node }) => node.role === role)?.node;
  }

  /** @param {ScreenNode} node */
  #createElement({ id, role, name }) {
    const element = document.createElement(TAG_NAMES[role]);
    element.id = `node-${id}`;
    if (role !== "text_field") element.textContent = name;
    if (role === "disabled_button") element.setAttribute("disabled", "");
    if (role === "button") {
      element.tabIndex = -1;
      element.addEventListener("focus", () => this.#sendMessage({ focus: id }));
      element.addEventListener("click", () => {
        this.#sendMessage({ press: id });
        this.#canvas.focus();
      });
    }
    return element;
  }

  /**
   * Moves as few elements as it can, because a reader loses its position in one that is moved.
   * @param {number[]} ids
   */
  #reorderElements(ids) {
    const keptIds = new Set(ids);
    for (const [id, { element }] of this.#entries) {
      if (keptIds.has(id)) continue;
      if (element === document.activeElement) this.#canvas.focus();
      element.remove();
      this.#entries.delete(id);
    }
    let next = this.#container.firstElementChild;
    for (const element of ids.flatMap((id) => this.#entries.get(id)?.element ?? [])) {
      if (element === next) next = element.nextElementSibling;
      else this.#container.insertBefore(element, next);
    }
  }
}
