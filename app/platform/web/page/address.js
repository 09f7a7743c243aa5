// The address bar and the history. Each entry has the place that the window was at, so Back, Forward and Reload lead
// there again, even if its scene is too long for the address.

/** Safari allows 100 changes in 30 seconds. */
const LEAST_PAUSE = 350;

export class Address {
  #storage;
  /**
   * What the current entry is of. Undefined while the program is opening one.
   * @type {string | undefined}
   */
  #entry;
  /**
   * The change that waits for its turn.
   * @type {(() => void) | undefined}
   */
  #waiting;
  #timer = 0;
  /** An address that was opened stays as it is until the user does something. */
  #isUntouched = true;

  /**
   * @param {import("./storage.js").Storage} storage
   * @param {(fragment: string, place: Place | null) => void} visit
   */
  constructor(storage, visit) {
    this.#storage = storage;
    // A new fragment brings this event too, without a state.
    addEventListener("popstate", (event) => {
      this.#entry = this.#waiting = undefined;
      this.#isUntouched = true;
      visit(location.hash, event.state?.place ?? null);
    });
    const touch = () => {
      this.#isUntouched = false;
    };
    for (const type of ["pointerdown", "keydown", "wheel", "drop", "paste"]) addEventListener(type, touch, true);
    addEventListener("beforeunload", () => this.#flush());
  }

  /** @param {Message} message */
  follow({ place, isWhole, entry }) {
    const visited = { place, session: this.#storage.session };
    this.#storage.keepVisited(visited);
    const own = isWhole ? `#${place.fragment}` : location.pathname + location.search;
    const address = this.#isUntouched ? location.href : own;
    if (this.#entry !== undefined && this.#entry !== entry) {
      this.#flush();
      history.pushState(visited, "", address);
    } else {
      this.#waiting = () => history.replaceState(visited, "", address);
      if (!this.#timer) this.#flushAndRest();
    }
    this.#entry = entry;
  }

  #flush() {
    this.#waiting?.();
    this.#waiting = undefined;
  }

  #flushAndRest() {
    this.#timer = this.#waiting ? setTimeout(() => this.#flushAndRest(), LEAST_PAUSE) : 0;
    this.#flush();
  }
}
