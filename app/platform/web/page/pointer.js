// The mouse, a pen and fingers, as the program's events. One finger is the left button, and two pan and pinch.

/** By the browser's number, the program's: left, middle, right. */
const BUTTONS = [0, 2, 1];
/** A first finger waits this many milliseconds for a second, so that a pinch does not draw. */
const WAIT_FOR_SECOND = 90;
const PIXELS_PER_NOTCH = 100;
/** The program zooms by this for each notch. */
const ZOOM_PER_NOTCH = 1.3;

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiersOf(event) {
  return { ctrl: event.ctrlKey || event.metaKey, shift: event.shiftKey, alt: event.altKey };
}

class Fingers {
  /** @type {Map<number, { x: number, y: number }>} */
  #places = new Map();
  /** @type {"none" | "waiting" | "pressing" | "pinching"} */
  #state = "none";
  #timer = 0;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {PointerEvent} event */
  down(event) {
    this.#places.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    if (this.#places.size === 1) {
      this.#state = "waiting";
      this.#send({ type: "move", x: event.offsetX, y: event.offsetY, touch: true });
      this.#timer = setTimeout(() => this.#press(), WAIT_FOR_SECOND);
      return;
    }
    this.#release();
    this.#state = "pinching";
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (!this.#places.has(event.pointerId)) return;
    const before = this.#spread();
    this.#places.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    if (this.#state === "pressing") this.#send({ type: "move", x: event.offsetX, y: event.offsetY, touch: true });
    if (this.#places.size !== 2) return;
    const now = this.#spread();
    this.#send({ type: "move", x: now.x, y: now.y, touch: true });
    this.#send({ type: "pinch", x: now.x - before.x, y: now.y - before.y, grown: now.distance / before.distance });
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (event.type === "pointerup") this.#press();
    if (this.#state === "pressing") this.#send({ type: "move", x: event.offsetX, y: event.offsetY, touch: true });
    this.#release();
    this.#places.delete(event.pointerId);
    if (this.#places.size === 0) this.#state = "none";
  }

  #press() {
    if (this.#state !== "waiting") return;
    this.#state = "pressing";
    this.#send({ type: "button", button: 0, down: true });
  }

  #release() {
    clearTimeout(this.#timer);
    if (this.#state === "pressing") this.#send({ type: "button", button: 0, down: false });
  }

  /** The middle between the first two fingers, and how far apart they are. */
  #spread() {
    const [a, b = a] = this.#places.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, distance: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
  }
}

/**
 * @param {WheelEvent} event
 * @param {Send} send
 */
function sendWheel(event, send) {
  const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  let perNotch = isInPixels ? PIXELS_PER_NOTCH : 3;
  // A touchpad's pinch comes as a small turn with Ctrl, of 100 times the logarithm of its factor.
  if (event.ctrlKey && isInPixels && Math.abs(event.deltaY) < 50) perNotch *= Math.log(ZOOM_PER_NOTCH);
  send({ type: "wheel", x: -event.deltaX / perNotch, y: -event.deltaY / perNotch });
}

/**
 * @param {HTMLElement} canvas
 * @param {Send} send
 * @param {boolean} isCompact In a frame, the plain wheel is left to scroll the page around it.
 */
export function followPointer(canvas, send, isCompact) {
  const fingers = new Fingers(send);
  /** @param {MouseEvent} event */
  const move = (event) => send({ type: "move", x: event.offsetX, y: event.offsetY, touch: false });
  /** @param {PointerEvent} event */
  function followMouse(event) {
    move(event);
    // A second button comes as a move, with its number.
    const button = BUTTONS[event.button];
    if (button !== undefined)
      send({ type: "button", button, down: (event.buttons & (1 << button)) !== 0, ...modifiersOf(event) });
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    event.pointerType === "touch" ? fingers.down(event) : followMouse(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    event.pointerType === "touch" ? fingers.move(event) : followMouse(event);
  });
  canvas.addEventListener("pointerup", (event) => {
    event.pointerType === "touch" ? fingers.up(event) : followMouse(event);
  });
  canvas.addEventListener("pointercancel", (event) => {
    event.pointerType === "touch" ? fingers.up(event) : send({ type: "button", button: 0, down: false });
  });
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") send({ type: "leave" });
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const followWheel = (/** @type {WheelEvent} */ event) => {
    if (isCompact && !event.ctrlKey) return;
    event.preventDefault();
    move(event);
    sendWheel(event, send);
  };
  canvas.addEventListener("wheel", followWheel, { passive: false });
}
