/** Makes a compiled program, or JavaScript modules, ready for the sandbox. */
import { PAGE_BYTES } from '../../guest/binary.ts';
import { manifestOf } from '../../guest/format.ts';
import { instrument } from '../meter.ts';
import type { LanguageCode } from '../problem/languages.ts';
import { excerpt } from '../text.ts';
import type { TextFiles, Verdict } from '../types.ts';
import type { CProgram, JsProgram, Script } from './protocol.ts';

/** `runner` is the URL of the module that runs it on each rank. */
export interface Runnable {
  runner: string;
  program: CProgram | JsProgram;
  /** Of a submission: what the compiler said, and what the judge decided about its files. */
  warnings?: string;
  notes?: string[];
  /** Of a submission, for a static validator: its files with the included ones, and what the format calls its entry point. */
  source?: { language: LanguageCode; entry: string; files: TextFiles };
}

/** A verdict that comes before any test is run. */
export class Rejection {
  readonly message: string;
  notes: string[] = [];

  constructor(
    message: string,
    readonly verdict: Verdict = 'CE',
  ) {
    this.message = excerpt(message.trimEnd(), 8000);
  }
}

/** Static data that is not zero lies in the module, which is copied several times. */
const MAX_WASM_BYTES = 64 * 2 ** 20;

interface WasmOptions {
  memoryBytes: number;
  harnessed?: boolean;
  /** Whether it may start threads. Otherwise that is a run-time error. */
  threads?: boolean;
}

/** Throws a {@link Rejection} if the program cannot be metered, or cannot start within `memoryBytes`. */
export async function runnableOfWasm(
  wasm: Uint8Array<ArrayBuffer>,
  { memoryBytes, harnessed = false, threads = false }: WasmOptions,
): Promise<Runnable> {
  if (wasm.length > MAX_WASM_BYTES)
    throw new Rejection(`the compiled program is larger than ${MAX_WASM_BYTES / 2 ** 20} MiB`);
  const metered = await instrument(wasm, harnessed, threads);
  if (typeof metered === 'string')
    throw new Rejection(`the program uses ${metered}, which the judge cannot meter`);
  const manifest = manifestOf(metered.module);
  if (typeof manifest === 'string') throw new Rejection(manifest);
  if (manifest.pages * PAGE_BYTES > memoryBytes) {
    const [need, limit] = [manifest.pages * PAGE_BYTES, memoryBytes].map((bytes) =>
      Math.ceil(bytes / 2 ** 20),
    );
    throw new Rejection(`its stack and static data need ${need} MiB, and the limit is ${limit} MiB`, 'MLE');
  }
  const threaded = threads && manifest.threads === true;
  return { runner: (await import('script:./c.ts')).default, program: { ...metered, harnessed, threaded } };
}

let quickjs: WebAssembly.Module | undefined;

async function loadQuickJs(): Promise<WebAssembly.Module> {
  const { default: load } = await import('bytes:../../generated/quickjs.wasm');
  const metered = await instrument(await load(), false);
  if (typeof metered === 'string') throw new Error(`QuickJS uses ${metered}`);
  return metered.module;
}

export async function runnableOfScript(
  submission: Script,
  { harness, standalone = false }: Partial<Pick<JsProgram, 'harness' | 'standalone'>> = {},
): Promise<Runnable> {
  quickjs ??= await loadQuickJs();
  const program = { quickjs, submission, harness, standalone };
  return { runner: (await import('script:./js.ts')).default, program };
}
