// Calls the program: for a frame when something has happened, and for its background work between frames.

export class Loop {
  /** @type {Message[]} */
  #events = [];
  #drawFrame;
  #work;
  #afterwards;
  #fail;
  #isStopped = false;
  #hasFrameRequest = false;
  #frameTimer = 0;
  #workTimer = 0;
  /** Unlike a timer, a message comes at once, and also in a tab that is out of sight. */
  #turns = new MessageChannel();
  #hasTurn = false;

  /**
   * @param {() => Promise<void>} drawFrame
   * @param {() => Promise<number>} work Gives the milliseconds until there is more, or -1.
   * @param {() => void} afterwards After each of the two.
   * @param {(error: unknown) => void} fail
   */
  constructor(drawFrame, work, afterwards, fail) {
    this.#drawFrame = drawFrame;
    this.#work = work;
    this.#afterwards = afterwards;
    this.#fail = fail;
    this.#turns.port1.onmessage = () => this.#call(() => this.#takeTurn());
  }

  /** @param {Message} event */
  send(event) {
    this.#events.push(event);
    this.askForFrame(0);
  }

  takeEvents() {
    return this.#events.splice(0);
  }

  /** @param {number} seconds */
  askForFrame(seconds) {
    clearTimeout(this.#frameTimer);
    if (seconds > 0) {
      this.#frameTimer = setTimeout(() => this.askForFrame(0), seconds * 1000);
    } else if (!this.#hasFrameRequest) {
      this.#hasFrameRequest = true;
      requestAnimationFrame(() => this.#call(() => this.#frame()));
    }
  }

  stop() {
    this.#isStopped = true;
  }

  /** @param {() => Promise<void>} action */
  async #call(action) {
    if (this.#isStopped) return;
    try {
      await action();
      this.#afterwards();
    } catch (error) {
      this.#fail(error);
    }
  }

  async #frame() {
    this.#hasFrameRequest = false;
    await this.#drawFrame();
    this.#askForTurn();
  }

  #askForTurn() {
    if (!this.#hasTurn) this.#turns.port2.postMessage(null);
    this.#hasTurn = true;
  }

  async #takeTurn() {
    this.#hasTurn = false;
    clearTimeout(this.#workTimer);
    const wait = await this.#work();
    if (wait === 0) this.#askForTurn();
    if (wait > 0) this.#workTimer = setTimeout(() => this.#askForTurn(), wait);
  }
}
