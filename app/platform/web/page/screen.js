// The canvas: its size in real pixels, and full screen.

/** The interface shrinks this far to fit a small page, and then the page scrolls. Fingers could not scroll it. */
const LEAST_SCALE = matchMedia("(pointer: coarse)").matches ? 0 : 0.7;

export class Screen {
  #canvas;
  #send;
  #size = { width: 1, height: 1 };
  #isPresenting = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Send} send
   */
  constructor(canvas, send) {
    this.#canvas = canvas;
    this.#send = send;
    this.#measure();
    const observer = new ResizeObserver(([entry]) => this.#measure(entry.devicePixelContentBoxSize?.[0]));
    const hasExactPixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(canvas, { box: hasExactPixels ? "device-pixel-content-box" : "content-box" });
    this.#followRatio();
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) send({ type: "leftFullScreen" });
    });
  }

  /** Just before a frame, since a canvas is blank after its size has changed. */
  fit() {
    const { width, height } = this.#size;
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
  }

  /** @param {Message} frame */
  follow({ cursor, smallest, isPresenting }) {
    const [minWidth, minHeight] = smallest.map((/** @type {number} */ side) => `${side * LEAST_SCALE}px`);
    Object.assign(this.#canvas.style, { cursor, minWidth, minHeight });
    if (this.#isPresenting === isPresenting) return;
    this.#isPresenting = isPresenting;
    // Where the browser refuses, the presentation fills the page.
    if (isPresenting) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  /** Zooming, or a move to another monitor. */
  #followRatio() {
    const again = () => {
      this.#measure();
      this.#followRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, { once: true });
  }

  /** @param {ResizeObserverSize} [exact] */
  #measure(exact) {
    const box = this.#canvas.getBoundingClientRect();
    const ratio = devicePixelRatio;
    /** Only the browser knows how it rounds, but one that emulates a device tells the real screen's pixels. */
    const pixels = (/** @type {number} */ side, /** @type {number | undefined} */ told) =>
      Math.max(told !== undefined && Math.abs(told - side * ratio) < 2 ? told : Math.round(side * ratio), 1);
    this.#size = { width: pixels(box.width, exact?.inlineSize), height: pixels(box.height, exact?.blockSize) };
    this.#send({ type: "size", ...this.#size, ratio });
  }
}
