// The game's files, in IndexedDB. The game reads synchronously, so each tab keeps a copy in memory.
// It writes only inside a transaction, which first brings that copy up to date and excludes other tabs.

const DATABASE_NAME = "sortie";
/** File name to bytes. */
const FILES = "files";
/** File name to a token that changes with each write, so that unchanged files aren't read again. */
const REVISIONS = "revisions";
/** Format 1 kept its files in `localStorage`, under keys with this prefix. */
const FORMAT_1_PREFIX = "sortie/";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function awaitRequest(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Map<string, string>} The text of each file, by name. */
function readFormat1Files() {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(FORMAT_1_PREFIX));
    return new Map(entries.map(([key, text]) => [key.slice(FORMAT_1_PREFIX.length), text]));
  } catch {
    // Where storage is forbidden, even naming `localStorage` throws.
    return new Map();
  }
}

/**
 * @param {unknown} error
 * @returns {string} A cause that the game can show.
 */
function describeError(error) {
  if (!(error instanceof DOMException)) return `this browser's storage failed: ${error}`;
  if (error.name === "QuotaExceededError") return "this browser's storage is full";
  if (error.name === "SecurityError") return "this browser doesn't allow storage";
  return `this browser's storage failed: ${error.message}`;
}

export class FileStore {
  /** @type {Map<string, {bytes: Uint8Array, revision: string}>} The committed files. */
  #files = new Map();
  /** @type {Map<string, Uint8Array | undefined>} The running transaction's writes and removals. */
  #changes = new Map();
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #channel = new BroadcastChannel(DATABASE_NAME);
  #hasRequestedPersistence = false;

  /** @returns {Promise<FileStore>} It opens even without storage, and each write then fails. */
  static async open() {
    const store = new FileStore();
    if (await store.runTransaction(() => {})) {
      for (const [name, text] of readFormat1Files()) {
        if (!store.#files.has(name)) store.#files.set(name, { bytes: new TextEncoder().encode(text), revision: "" });
      }
    }
    store.#channel.onmessage = () => store.runTransaction(() => {});
    return store;
  }

  /** @returns {string[]} */
  listNames() {
    return [...new Set([...this.#files.keys(), ...this.#changes.keys()])].filter((name) => this.read(name));
  }

  /**
   * @param {string} name
   * @returns {Uint8Array | undefined}
   */
  read(name) {
    return this.#changes.has(name) ? this.#changes.get(name) : this.#files.get(name)?.bytes;
  }

  /**
   * Only for the callback of `runTransaction`.
   * @param {string} name
   * @param {Uint8Array} [bytes] Without it, the file is removed.
   */
  write(name, bytes) {
    // The game passes a view of its own memory.
    this.#changes.set(name, bytes?.slice());
  }

  /**
   * Runs `callback` after all earlier transactions, and commits its writes together.
   * @param {() => void} callback Isn't called if the database can't be opened.
   * @returns {Promise<string | undefined>} The cause of a failure.
   */
  runTransaction(callback) {
    const result = this.#queue.then(() => this.#transact(callback)).then(() => undefined, describeError);
    this.#queue = result;
    return result;
  }

  /** @returns {Promise<IDBDatabase>} */
  async #connect() {
    if (this.#database) return this.#database;
    const request = indexedDB.open(DATABASE_NAME, 1);
    request.onupgradeneeded = () => [FILES, REVISIONS].forEach((name) => request.result.createObjectStore(name));
    const database = await awaitRequest(request);
    database.onclose = database.onversionchange = () => {
      database.close();
      this.#database = undefined;
    };
    return (this.#database = database);
  }

  /** @param {() => void} callback */
  async #transact(callback) {
    const transaction = (await this.#connect()).transaction([FILES, REVISIONS], "readwrite", { durability: "strict" });
    /** @type {Promise<unknown>} The error, if it aborts. */
    const finished = new Promise((resolve) => {
      transaction.oncomplete = () => resolve(undefined);
      transaction.onabort = () => resolve(transaction.error ?? "the transaction was aborted");
    });
    await this.#synchronize(transaction);

    const format1Files = readFormat1Files();
    const revision = String(crypto.getRandomValues(new BigUint64Array(1)));
    const changes = this.#changes;
    try {
      this.#migrate(format1Files);
      callback();
      for (const [name, bytes] of changes) {
        const [files, revisions] = [transaction.objectStore(FILES), transaction.objectStore(REVISIONS)];
        if (bytes) {
          files.put(bytes, name);
          revisions.put(revision, name);
        } else {
          files.delete(name);
          revisions.delete(name);
        }
      }
    } catch (error) {
      transaction.abort();
      throw error;
    } finally {
      this.#changes = new Map();
    }
    const error = await finished;
    if (error) throw error;

    for (const [name, bytes] of changes) {
      if (bytes) this.#files.set(name, { bytes, revision });
      else this.#files.delete(name);
    }
    for (const [name, text] of format1Files) {
      if (localStorage.getItem(FORMAT_1_PREFIX + name) === text) localStorage.removeItem(FORMAT_1_PREFIX + name);
    }
    if (changes.size > 0) this.#announceWrite();
  }

  /** @param {IDBTransaction} transaction */
  async #synchronize(transaction) {
    const store = transaction.objectStore(REVISIONS);
    const [keys, tokens] = await Promise.all([awaitRequest(store.getAllKeys()), awaitRequest(store.getAll())]);
    const entries = keys.map(async (key, index) => {
      const [name, revision] = [String(key), String(tokens[index])];
      const known = this.#files.get(name);
      const bytes = known?.revision === revision ? known.bytes : await awaitRequest(transaction.objectStore(FILES).get(name));
      return /** @type {const} */ ([name, { bytes, revision }]);
    });
    this.#files = new Map(await Promise.all(entries));
  }

  /** @param {Map<string, string>} format1Files */
  #migrate(format1Files) {
    for (const [name, text] of format1Files) {
      const stored = this.read(name);
      // A tab with the earlier version may still be writing. Its file becomes a backup.
      const isConflict = stored && new TextDecoder("utf-8", { ignoreBOM: true }).decode(stored) !== text;
      this.write(isConflict ? `backup-${Date.now()}-0-${name}` : name, new TextEncoder().encode(text));
    }
  }

  #announceWrite() {
    this.#channel.postMessage(undefined);
    if (this.#hasRequestedPersistence) return;
    this.#hasRequestedPersistence = true;
    // Otherwise the browser may evict the database. If it refuses, there is nothing more to do.
    navigator.storage?.persist().catch(() => {});
  }
}
