// What the page's modules share, for the type checker. It is not part of a site.

/** One message to the program or from it. */
// biome-ignore lint/suspicious/noExplicitAny: the fields depend on the type, and C++ defines them.
type Message = { type: string; [field: string]: any };
type Send = (event: Message) => void;

/** Where the window was: a link, and what a link leaves out. */
type Place = { fragment: string; tab: number; file: string };
type Visited = { place: Place; session: string };

/** The part of Emscripten's file system that the page uses. */
interface Files {
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
  analyzePath(path: string): { exists: boolean };
  stat(path: string): { ino: number; mode: number; size: number };
  isDir(mode: number): boolean;
}

interface Program {
  FS: Files;
  HEAPU8: Uint8Array<ArrayBuffer>;
  stackSave(): number;
  stackRestore(address: number): void;
  _pitchlabFrame(): void;
  _pitchlabWork(): number;
  _pitchlabTask(): void;
}

declare module "*/program.js" {
  export default function createProgram(settings: object): Promise<Program>;
}

declare namespace WebAssembly {
  const Suspending: (new (action: () => unknown) => () => unknown) | undefined;
  function promising<Result>(exported: () => Result): () => Promise<Result>;
}

interface Window {
  pitchlab?: { describe(): Promise<Message> };
}
