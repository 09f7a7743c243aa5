// Lets the program's background work take turns with its window on one thread. system/tasks.cpp decides whose turn it
// is. The browser sets a function aside by JavaScript Promise Integration, and each has its own stack in the heap.
// All of a turn happens in microtasks, so no event can come between.

export class Tasks {
  canPause = WebAssembly.Suspending !== undefined;
  /** @type {Program | undefined} */
  program;
  /**
   * Those that have paused, by the top of their stack.
   * @type {Map<number, { stack: number, goOn: () => void }>}
   */
  #paused = new Map();
  /** The turn that is under way. */
  #turn = { top: 0, end: () => {}, fail: (/** @type {unknown} */ _error) => {} };

  /**
   * For a function that the program calls, and waits for.
   * @param {() => unknown} action
   */
  pausing(action) {
    return WebAssembly.Suspending ? new WebAssembly.Suspending(action) : action;
  }

  /**
   * For a function of the program's that may have to wait.
   * @template Result
   * @param {() => Result} exported
   * @returns {() => Promise<Result>}
   */
  entry(exported) {
    return this.canPause ? WebAssembly.promising(exported) : async () => exported();
  }

  /** @param {number} top */
  run(top) {
    const program = /** @type {Program} */ (this.program);
    if (!this.canPause) return program._pitchlabTask();
    const ownStack = program.stackSave();
    const paused = this.#paused.get(top);
    this.#paused.delete(top);
    /** @type {Promise<void>} */
    const turn = new Promise((end, fail) => {
      this.#turn = { top, end, fail };
      program.stackRestore(paused?.stack ?? top);
      if (paused) return paused.goOn();
      this.entry(program._pitchlabTask)().then(
        () => this.#turn.end(),
        (error) => this.#turn.fail(error),
      );
    });
    return turn.then(() => program.stackRestore(ownStack));
  }

  /** @returns {Promise<void>} */
  pause() {
    const stack = /** @type {Program} */ (this.program).stackSave();
    return new Promise((goOn) => {
      this.#paused.set(this.#turn.top, { stack, goOn });
      this.#turn.end();
    });
  }
}
