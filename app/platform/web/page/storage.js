// Keeps the program's settings, unsaved work and recent scenes in IndexedDB, a record for each file.
//
// Unsaved work belongs to a session, which a tab keeps through reloads and holds a lock on. So no tab takes or offers
// the work of another that is still open.
import { siteAddress } from "./fetching.js";

/** @typedef {{ path: string, bytes: Uint8Array<ArrayBuffer>, session: string }} Stored */

const NAME = `pitchlab ${siteAddress}`;
const SETTINGS = "/state/settings.json";
const UNSAVED = "/state/unsaved/";
/** A larger scene would slow every start. Unsaved work is kept whatever its size. */
const LARGEST_RECENT = 16 << 20;

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
function resultOf(request) {
  return new Promise((succeed, fail) => {
    request.onsuccess = () => succeed(request.result);
    request.onerror = () => fail(request.error);
  });
}

/**
 * Holds the session's lock until the page goes, and gives whether it could. A page without HTTPS has no locks.
 * @param {string} session
 * @param {boolean} waits For the page that this one has just replaced.
 * @returns {Promise<boolean>}
 */
function claim(session, waits) {
  if (!navigator.locks) return Promise.resolve(true);
  const options = waits ? { signal: AbortSignal.timeout(1500) } : { ifAvailable: true };
  return new Promise((answer) => {
    const hold = (/** @type {Lock | null} */ lock) => {
      answer(lock !== null);
      return lock && new Promise(() => {});
    };
    navigator.locks.request(`${NAME} ${session}`, options, hold).catch(() => answer(false));
  });
}

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));

export class Storage {
  session = Math.random().toString(36).slice(2);
  /**
   * Where the last page of this site was.
   * @type {Visited | undefined}
   */
  lastVisited;
  /** Why nothing can be kept, if that is so. */
  failure = "";
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Stored[]} */
  #records = [];
  /**
   * The number of each file as it was last stored. The program replaces a file by renaming, which changes that.
   * @type {Map<string, number>}
   */
  #stored = new Map();
  #writing = 0;
  #otherTabs = new BroadcastChannel(NAME);

  get isWriting() {
    return this.#writing > 0;
  }

  async open() {
    try {
      const request = indexedDB.open(NAME, 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("files", { keyPath: "path" });
        request.result.createObjectStore("places");
      };
      this.#database = await resultOf(request);
      this.lastVisited = await resultOf(this.#database.transaction("places").objectStore("places").get("last"));
    } catch (error) {
      this.failure = String(error);
    }
  }

  /**
   * Goes on with that session if no other tab has it, and reads the files that are this page's to have.
   * @param {string | undefined} session
   * @param {boolean} isReload
   */
  async load(session, isReload) {
    if (session !== undefined && (await claim(session, isReload))) this.session = session;
    else await claim(this.session, false);
    const all = this.#database?.transaction("files").objectStore("files").getAll();
    /** @type {Stored[]} */
    const records = all ? await resultOf(all) : [];
    const held = (await navigator.locks?.query().catch(() => undefined))?.held ?? [];
    const isInUse = (/** @type {string} */ other) => held.some((lock) => lock.name === `${NAME} ${other}`);
    this.#records = records.filter(
      (record) => !record.path.startsWith(UNSAVED) || record.session === this.session || !isInUse(record.session),
    );
  }

  /**
   * Gives the folders that have this session's own unsaved work.
   * @param {Files} files
   */
  putInto(files) {
    const write = (/** @type {Stored} */ { path, bytes }) => {
      files.mkdirTree(folderOf(path));
      files.writeFile(path, bytes, { canOwn: true });
      this.#stored.set(path, files.stat(path).ino);
    };
    for (const record of this.#records) write(record);
    // The program merges its changes into the settings that it finds, so no tab takes back another's progress.
    this.#otherTabs.onmessage = (event) => write(event.data);
    const own = this.#records.filter(({ path, session }) => path.startsWith(UNSAVED) && session === this.session);
    this.#records = [];
    return own.map(({ path }) => folderOf(path).slice(UNSAVED.length));
  }

  /**
   * Stores what has changed since the last call.
   * @param {Files} files
   */
  keep(files) {
    /** @type {Map<string, number>} */
    const now = new Map();
    const list = (/** @type {string} */ folder) => {
      for (const name of files.readdir(folder).filter((each) => !each.startsWith("."))) {
        const path = `${folder}/${name}`;
        const { mode, ino, size } = files.stat(path);
        if (folder === "/files" && (!name.endsWith(".json") || size > LARGEST_RECENT)) continue;
        files.isDir(mode) ? list(path) : now.set(path, ino);
      }
    };
    list("/state");
    list("/files");
    const changed = [...now.keys()].filter((path) => this.#stored.get(path) !== now.get(path));
    const gone = [...this.#stored.keys()].filter((path) => !now.has(path));
    this.#stored = now;
    if (changed.length + gone.length === 0) return;
    this.#write("files", (store) => {
      for (const path of changed) {
        const record = { path, bytes: files.readFile(path), session: this.session };
        store.put(record);
        if (path === SETTINGS) this.#otherTabs.postMessage(record);
      }
      for (const path of gone) store.delete(path);
    });
  }

  /** @param {Visited} visited */
  keepVisited(visited) {
    this.#write("places", (store) => store.put(visited, "last"));
  }

  /** The JSON of each unsaved scene in this browser. It stands between the first two zeros of its file. */
  async unsavedScenes() {
    const range = IDBKeyRange.bound(UNSAVED, `${UNSAVED}\uffff`);
    const all = this.#database?.transaction("files").objectStore("files").getAll(range);
    /** @type {Stored[]} */
    const records = all ? await resultOf(all) : [];
    return records.map(({ bytes }) => bytes.slice(bytes.indexOf(0) + 1, bytes.lastIndexOf(0)));
  }

  /**
   * @param {string} name
   * @param {(store: IDBObjectStore) => void} change
   */
  #write(name, change) {
    if (!this.#database) return;
    try {
      const transaction = this.#database.transaction(name, "readwrite");
      change(transaction.objectStore(name));
      ++this.#writing;
      transaction.oncomplete = () => --this.#writing;
      transaction.onabort = () => {
        --this.#writing;
        this.failure = String(transaction.error);
      };
      // At once, since the page may be about to close.
      transaction.commit();
    } catch (error) {
      this.failure = String(error);
    }
  }
}
