// Files and the clipboard, between the user and the program.
import { causeOf, tr } from "./cover.js";
import { putFile } from "./fetching.js";

/**
 * @param {string} name
 * @param {BlobPart} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Transfers {
  /** In bytes. The program says it with each frame. */
  largestFile = 0;
  #files;
  #send;
  #picker = document.createElement("input");

  /**
   * @param {Files} files
   * @param {Send} send
   */
  constructor(files, send) {
    this.#files = files;
    this.#send = send;
    this.#picker.type = "file";
    this.#picker.addEventListener("change", () => {
      const file = this.#picker.files?.[0];
      if (file) this.open(file, true);
      this.#picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      const file = event.dataTransfer?.files[0];
      if (file) this.open(file, false);
    });
  }

  /** @param {string[]} extensions */
  pick(extensions) {
    this.#picker.accept = extensions.join(",");
    this.#picker.click();
  }

  /**
   * @param {File} file
   * @param {boolean} isPicked
   */
  async open(file, isPicked) {
    const name = file.name.replace(/^\.|\//g, "_");
    try {
      const fits = file.size <= this.largestFile;
      if (fits) await putFile(this.#files, `/files/${name}`, file);
      this.#send({ type: "file", name, isPicked, fits });
    } catch (error) {
      this.#send({ type: "notice", text: tr("page.not_read", name, causeOf(error)) });
    }
  }

  /** @param {string} text */
  async copyText(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      prompt(tr("page.copy_by_hand"), text);
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} png */
  async copyImage(png) {
    try {
      await navigator.clipboard.write([new ClipboardItem({ "image/png": new Blob([png], { type: "image/png" }) })]);
    } catch {
      download("figure.png", png);
      this.#send({ type: "notice", text: tr("page.image_downloaded") });
    }
  }
}
