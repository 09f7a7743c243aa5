// Keys, typed text and pasting. While the program wants text, a hidden field at its caret has the focus, which brings
// input methods and on-screen keyboards. Otherwise the canvas has it, so that an input method leaves shortcuts alone.
import { modifiersOf } from "./pointer.js";

/**
 * Dear ImGui's names, where they differ from the browser's codes.
 * @type {Record<string, string>}
 */
const NAMES = {
  ArrowLeft: "LeftArrow",
  ArrowRight: "RightArrow",
  ArrowUp: "UpArrow",
  ArrowDown: "DownArrow",
  BracketLeft: "LeftBracket",
  BracketRight: "RightBracket",
};

/** @param {KeyboardEvent} event */
function nameOf(event) {
  // A letter goes by what the layout makes of it, and any other key by its place.
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  return NAMES[event.code] ?? event.code.replace(/^(Key|Digit)/, "").replace(/^Numpad/, "Keypad");
}

/**
 * Reloading, zooming, the address bar, the history and the tools stay the browser's.
 * @param {KeyboardEvent} event
 */
function isBrowsers(event) {
  const name = nameOf(event);
  if (event.altKey && /Arrow$/.test(name)) return true;
  if (event.ctrlKey || event.metaKey) {
    if (event.shiftKey && /^[CIJ]$/.test(name)) return true;
    return /^([LNPQRTW0]|Equal|Minus|Keypad.*|Tab|F5|Page.*|(Left|Right)Bracket)$/.test(name);
  }
  return name === "F11" || name === "F12" || (name === "F5" && !event.shiftKey);
}

export class Keyboard {
  #canvas;
  #field;
  #send;
  #isCompact;
  #isTyping = false;

  /**
   * @param {HTMLElement} canvas
   * @param {HTMLTextAreaElement} field
   * @param {Send} send
   * @param {boolean} isCompact In a frame, Tab leads on through the page around it.
   * @param {(file: File) => void} openFile
   */
  constructor(canvas, field, send, isCompact, openFile) {
    this.#canvas = canvas;
    this.#field = field;
    this.#send = send;
    this.#isCompact = isCompact;
    for (const target of [canvas, field]) {
      target.addEventListener("keydown", (event) => this.#down(/** @type {KeyboardEvent} */ (event)));
      target.addEventListener("keyup", (event) => this.#sendKey(/** @type {KeyboardEvent} */ (event), false));
    }
    field.addEventListener("input", (event) => this.#followField(/** @type {InputEvent} */ (event).isComposing));
    field.addEventListener("compositionend", () => this.#followField(false));
    document.addEventListener("paste", (event) => this.#paste(event, openFile));
    // A click within a text must not take the focus from the field, which would close an on-screen keyboard.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.focus();
    });
    addEventListener("focus", () => send({ type: "focus", has: true }));
    addEventListener("blur", () => send({ type: "focus", has: false }));
  }

  focus() {
    (this.#isTyping ? this.#field : this.#canvas).focus({ preventScroll: true });
  }

  /** @param {{ x: number, y: number, height: number } | null} caret */
  follow(caret) {
    if (caret)
      Object.assign(this.#field.style, { left: `${caret.x}px`, top: `${caret.y}px`, height: `${caret.height + 4}px` });
    if (this.#isTyping === (caret !== null)) return;
    this.#isTyping = caret !== null;
    if (document.hasFocus()) this.focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} down
   */
  #sendKey(event, down) {
    this.#send({ type: "key", name: nameOf(event), down, ...modifiersOf(event) });
  }

  /** @param {KeyboardEvent} event */
  #down(event) {
    // Safari gives the Enter that ends a composition with this code alone.
    if (event.isComposing || event.keyCode === 229) return;
    if (isBrowsers(event) || (this.#isCompact && event.key === "Tab")) return;
    // AltGr comes as Ctrl with Alt, and types a character.
    const hasCtrl = (event.ctrlKey && !event.altKey) || event.metaKey;
    // The browser then sends the clipboard.
    if ((hasCtrl && nameOf(event) === "V") || (event.shiftKey && event.key === "Insert")) return;
    const isCharacter = [...event.key].length === 1 && !hasCtrl;
    this.#send({ type: "key", name: nameOf(event), down: true, ...modifiersOf(event), ctrl: hasCtrl });
    // A Mac does not tell when a key is let go while Command is held.
    if (event.metaKey) this.#sendKey(event, false);
    if (event.target === this.#field && (isCharacter || event.key === "Dead")) return;
    event.preventDefault();
    if (isCharacter) this.#send({ type: "text", text: event.key });
  }

  /** @param {boolean} isComposing */
  #followField(isComposing) {
    const field = this.#field;
    field.classList.toggle("composing", isComposing);
    field.style.width = "1px";
    if (isComposing) {
      field.style.width = `${field.scrollWidth + 2}px`;
      return;
    }
    if (field.value) this.#send({ type: "text", text: field.value });
    field.value = "";
  }

  /**
   * @param {ClipboardEvent} event
   * @param {(file: File) => void} openFile
   */
  #paste(event, openFile) {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = event.clipboardData?.files[0];
    // A spreadsheet also offers a picture of its cells.
    if (file && (text === "" || text === file.name)) return openFile(file);
    this.#send({ type: "clipboard", text });
    this.#send({ type: "key", name: "V", down: true, ctrl: true, shift: false, alt: false });
    this.#send({ type: "key", name: "V", down: false, ctrl: false, shift: false, alt: false });
  }
}
