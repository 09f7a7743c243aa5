// The running program and the page around it. This is where each of the program's messages goes.
import { Address } from "./address.js";
import { element, hideCover, preferredLanguage, tr } from "./cover.js";
import { fetchFile, fetchPacked, prepareForOffline, putFile, siteAddress } from "./fetching.js";
import { Keyboard } from "./keyboard.js";
import { Loop } from "./loop.js";
import { followPointer } from "./pointer.js";
import { Screen } from "./screen.js";
import { download, Transfers } from "./transfers.js";

/** @typedef {{ desktop: string, entries: { name: string, titles: string[] }[] }} Site */

export class App {
  #files;
  #site;
  /** Undefined in a frame of another page, which remembers nothing. */
  #storage;
  #address;
  #loop;
  #screen;
  #keyboard;
  #transfers;
  #fail;
  #isOnShow = false;
  #hasToldFailure = false;
  #worksOffline = false;
  /** @type {Message | undefined} */
  #lastFrame;
  /** @type {((description: Message) => void)[]} */
  #describers = [];

  /**
   * @param {Program} program
   * @param {import("./tasks.js").Tasks} tasks
   * @param {Site} site
   * @param {import("./storage.js").Storage | undefined} storage
   * @param {(error: unknown) => void} fail
   */
  constructor(program, tasks, site, storage, fail) {
    this.#files = program.FS;
    this.#site = site;
    this.#storage = storage;
    this.#fail = fail;
    const drawFrame = tasks.entry(program._pitchlabFrame);
    const fitAndDraw = () => {
      this.#screen.fit();
      return drawFrame();
    };
    this.#loop = new Loop(fitAndDraw, tasks.entry(program._pitchlabWork), () => this.#keep(), fail);

    const send = this.#loop.send.bind(this.#loop);
    const isCompact = !storage;
    const resumedFolders = storage?.putInto(this.#files) ?? [];
    send({ type: "start", address: siteAddress, site, isCompact, language: preferredLanguage, resumedFolders });

    const canvas = /** @type {HTMLCanvasElement} */ (element("window"));
    const field = /** @type {HTMLTextAreaElement} */ (element("typing"));
    this.#screen = new Screen(canvas, send);
    this.#transfers = new Transfers(this.#files, send);
    this.#keyboard = new Keyboard(canvas, field, send, isCompact, (file) => this.#transfers.open(file, false));
    followPointer(canvas, send, isCompact);
    this.#address = storage && new Address(storage, (fragment, place) => this.visit(fragment, place, false));
    if (isCompact) addEventListener("hashchange", () => this.visit(location.hash, null, false));
    addEventListener("online", () => send({ type: "online" }));
    addEventListener("beforeunload", (event) => {
      if (this.#wouldLoseWork()) event.preventDefault();
    });
  }

  stop() {
    this.#loop.stop();
    this.#lastFrame = undefined;
  }

  takeEvents() {
    return this.#loop.takeEvents();
  }

  /**
   * Opens what an address names.
   * @param {string} fragment
   * @param {Place | null} place What was stored with the address.
   * @param {boolean} keepsWork Whether unsaved work that has come back is newer.
   */
  async visit(fragment, place, keepsWork) {
    this.#loop.send({ type: "expectVisit" });
    const name = /(?:^|[#&])open=([\w-]+)/.exec(place?.fragment ?? fragment)?.[1];
    // The program says so if the file is not there.
    if (name) await this.#fetchScene(name).catch(() => {});
    this.#loop.send({ type: "visit", fragment, place, keepsWork });
  }

  /**
   * What the window shows, after its next frame.
   * @returns {Promise<Message>}
   */
  describe() {
    this.#loop.send({ type: "describe" });
    return new Promise((answer) => this.#describers.push(answer));
  }

  /** @param {Message} message */
  take(message) {
    /** @type {Record<string, () => unknown>} */
    const actions = {
      frame: () => this.#followFrame(message),
      wake: () => this.#loop.askForFrame(0),
      place: () => this.#address?.follow(message),
      visit: () =>
        window.open(message.address, message.inNewTab ? "_blank" : "_self", message.inNewTab ? "noopener" : ""),
      font: () => this.#fetchFont(message.name),
      pick: () => this.#transfers.pick(message.extensions),
      download: () => download(message.name, this.#files.readFile(message.path)),
      copy: () => this.#transfers.copyText(message.text),
      copyImage: () => this.#transfers.copyImage(this.#files.readFile(message.path)),
      description: () => this.#answer({ ...message, isOnShow: this.#isOnShow, worksOffline: this.#worksOffline }),
      failed: () => this.#fail(new Error(message.cause)),
    };
    actions[message.type]();
  }

  /** @param {Message} description */
  #answer(description) {
    for (const answer of this.#describers.splice(0)) answer(description);
  }

  /** @param {Message} frame */
  #followFrame(frame) {
    this.#lastFrame = frame;
    if (frame.pause !== null) this.#loop.askForFrame(frame.pause);
    if (document.title !== frame.title) document.title = frame.title;
    document.documentElement.lang = frame.language;
    this.#transfers.largestFile = frame.largestFile;
    this.#screen.follow(frame);
    this.#keyboard.follow(frame.typing);
    if (frame.isReady && !this.#isOnShow) this.#show();
  }

  async #show() {
    this.#isOnShow = true;
    hideCover();
    // A frame must not take the focus from the page around it.
    if (!this.#storage) return;
    this.#keyboard.focus();
    this.#worksOffline = await prepareForOffline(this.#site.entries.map(({ name }) => `scenes/${name}.json`));
  }

  #keep() {
    this.#storage?.keep(this.#files);
    if (!this.#storage?.failure || !this.#lastFrame?.hasUnsavedWork || this.#hasToldFailure) return;
    this.#hasToldFailure = true;
    this.#loop.send({ type: "notice", text: tr("page.not_kept", this.#storage.failure) });
  }

  #wouldLoseWork() {
    if (!this.#storage || !this.#lastFrame) return false;
    const isKept = !this.#storage.failure && !this.#storage.isWriting;
    return this.#lastFrame.wouldLoseWork || (this.#lastFrame.hasUnsavedWork && !isKept);
  }

  /** @param {string} name */
  async #fetchScene(name) {
    const path = `/site/${name}.json`;
    if (!this.#files.analyzePath(path).exists) await putFile(this.#files, path, await fetchFile(`scenes/${name}.json`));
  }

  /** @param {string} name */
  async #fetchFont(name) {
    try {
      await putFile(this.#files, `/fonts/${name}`, await fetchPacked(`fonts/${name}`));
      this.#loop.send({ type: "font", name, hasArrived: true });
    } catch {
      this.#loop.send({ type: "font", name, hasArrived: false });
    }
  }
}
