// Divides the keys between the game and the browser.

/**
 * Returns whether the key of `event` is left to the browser. With Ctrl or Cmd, the game takes only
 * S, Y and Z, which it finds by their position on a layout without Latin letters.
 * @param {KeyboardEvent} event
 */
export function isBrowserShortcut({ key, code, ctrlKey, metaKey, altKey }) {
  const isGameCommand = /^\p{ASCII}/u.test(key) ? /^[syz]$/i.test(key) : /^Key[SYZ]$/.test(code);
  return ((ctrlKey || metaKey) && !isGameCommand) || altKey || /^(F([2-9]|1\d)|Browser\w+)$/.test(key);
}
