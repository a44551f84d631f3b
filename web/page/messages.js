// The messages between the game and the page. src/game/platform/page.rs describes their fields.

/**
 * @typedef {object} ScreenNode
 * @property {number} id
 * @property {"text" | "heading" | "button" | "disabled_button" | "text_field"} role
 * @property {string} name
 * @property {string} description
 * @property {string} value
 * @property {number} max_length
 * @property {[number, number, number, number]} bounds
 */

/**
 * @typedef {object} ScreenUpdate
 * @property {ScreenNode[]} nodes
 * @property {number[] | null} order
 * @property {number | null} focus
 * @property {string | null} dialog_name
 * @property {string | null} announcement
 * @property {number} dialog_depth
 */

/**
 * @typedef {{action: "Confirm" | "Back" | "Next" | "Previous"} | {press: number} | {focus: number}
 *   | {text: string} | {has_focus: boolean}} PageMessage
 */

/** @typedef {(message: PageMessage) => void} SendMessage */

/**
 * Positions `element` over `node`, whose bounds are in physical pixels.
 * @param {HTMLElement} element
 * @param {ScreenNode} node
 */
export function applyBounds(element, node) {
  const [left, top, right, bottom] = node.bounds.map((side) => side / devicePixelRatio);
  Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
}
