// Turns a JavaScript stack trace into the C frames of one program.

import { Reader } from './binary.ts';
import type { Manifest } from './format.ts';
import { type Frame, LINES_SECTION, LineTable } from './lines.ts';

const FUNCTION_NAMES = 1;

/** Frames of the start-up code and of the runtime's own checks. */
const PLUMBING =
  /^(_start|__main_void|__ubsan_.*|__clang_trap_msg.*|__cxa_(re)?throw|_Unwind_.*|__tutti_thrown|__assert_fail|abort|present|.*_bitcast(\.\d+)?)$/;

/** What the toolchain renames `main` to. */
const MAIN = /^(__main_argc_argv|__original_main|__void_main.*)$/;

const MAX_FRAMES = 12;

function readNames(module: WebAssembly.Module): Map<number, string> {
  const names = new Map<number, string>();
  for (
    const reader = new Reader(new Uint8Array(WebAssembly.Module.customSections(module, 'name')[0] ?? []));
    !reader.done;
  ) {
    const kind = reader.byte();
    const part = new Reader(reader.take(reader.leb()));
    if (kind !== FUNCTION_NAMES) continue;
    for (let count = part.leb(); count > 0; count--) names.set(part.leb(), part.text());
  }
  return names;
}

export interface SymbolOptions {
  /** For a module that was rewritten after it was linked: where the code at an offset lay before. */
  originalOffset?(offset: number): number;
  /** The line table, for a module that does not carry one. */
  lines?: Uint8Array | undefined;
}

export class Symbols {
  readonly #module: WebAssembly.Module;
  readonly #manifest: Manifest;
  readonly #options: SymbolOptions;
  readonly #known = new Map<number, Frame[]>();
  #names: Map<number, string> | undefined;
  #lines: LineTable | undefined;

  /** Reads nothing until it is asked. */
  constructor(module: WebAssembly.Module, manifest: Manifest, options: SymbolOptions) {
    this.#options = options;
    this.#module = module;
    this.#manifest = manifest;
  }

  /** The program's frames in an `Error`'s `stack`, innermost first. Library code has no file. */
  frames(stack: string): Frame[] {
    this.#names ??= readNames(this.#module);
    const frames: Frame[] = [];
    for (const [text, index, offset] of stack.matchAll(/^.*wasm-function\[(\d+)\]:(0x[\da-f]+)/gm)) {
      const name = this.#names.get(Number(index));
      // The engine's frames have indices too, but other names.
      if (name === undefined || !text.includes(name)) continue;
      for (const frame of this.#framesAt(Number(offset))) {
        const own = frame.name ?? name;
        if (!PLUMBING.test(own))
          frames.push({ ...frame, name: MAIN.test(own) ? 'main' : own.replace(/^__own_/, '') });
      }
    }
    // Of a library call, only its entry says anything about the program.
    const hasLines = frames.some((frame) => frame.file);
    return frames.filter((frame, index) => !hasLines || frame.file || frames[index + 1]?.file);
  }

  #framesAt(offset: number): Frame[] {
    let frames = this.#known.get(offset);
    if (frames) return frames;
    try {
      // The last one, since C source can emit sections of its own, which come earlier.
      this.#lines ??= new LineTable(
        this.#options.lines ??
          new Uint8Array(WebAssembly.Module.customSections(this.#module, LINES_SECTION).at(-1) ?? []),
      );
      const inCode = (this.#options.originalOffset?.(offset) ?? offset) - this.#manifest.codeOffset;
      const shift = this.#manifest.shifts.findLast(([from]) => from <= inCode)?.[1] ?? 0;
      frames = this.#lines.framesAt(inCode - shift);
    } catch (error) {
      // Broken line tables must not hide the failure that is being explained.
      if (!(error instanceof RangeError)) throw error;
    }
    frames = frames?.length
      ? frames.map((frame) => (frame.file?.includes('.sysroot/') ? { name: frame.name } : frame))
      : [{}];
    this.#known.set(offset, frames);
    return frames;
  }
}

/** One indented line a frame. Recursion is folded. */
export function formatFrames(frames: Frame[]): string {
  const texts = frames.map(
    ({ name, file, line }) => `    at ${name}${file ? ` (${file}${line ? `:${line}` : ''})` : ''}`,
  );
  const lines = texts.flatMap((text, index) =>
    text === texts[index - 1] ? [] : text === texts[index + 1] ? `${text}, repeatedly` : text,
  );
  if (lines.length > MAX_FRAMES) lines.splice(MAX_FRAMES / 2, lines.length - MAX_FRAMES, '    ...');
  return lines.join('\n');
}
