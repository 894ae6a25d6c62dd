/** What machines compare to know that they run the same program. The program itself never travels. */

import { concat, Reader, SECTION } from '../guest/binary.ts';
import type { Program } from '../host/types.ts';
import { isA } from '../values/realm.ts';
import { readText } from './platform.ts';

export interface Identity {
  language: string;
  /** Absent where the program's text is out of reach: in a user's own worker, or a compiled `Module`. */
  digest: string | undefined;
}

export async function identify(program: Program<never>): Promise<Identity> {
  if ('wasm' in program) {
    const { wasm } = program;
    return {
      language: 'C',
      digest: isA(wasm, 'WebAssembly.Module') ? undefined : await digestOf(withoutNames(wasm)),
    };
  }
  if ('python' in program) {
    const { python } = program;
    const text = typeof python === 'string' ? python : new TextDecoder().decode(python.slice());
    return { language: 'Python', digest: await digestOfText(text) };
  }
  // Its wasm holds the paths of the machine that built it, so only the function's name is compared.
  if ('rust' in program) return { language: 'Rust', digest: await digestOfText(program.entry ?? 'main') };
  // A module that cannot be read fails the job when it is loaded, with a better message.
  const text = isA(program, 'URL')
    ? await readText(new URL(program.href)).catch(() => undefined)
    : typeof program === 'function'
      ? program.toString()
      : 'source' in program
        ? program.source
        : undefined;
  return { language: 'JavaScript', digest: text && (await digestOfText(text)) };
}

/** Two checkouts of one file may differ in their line ends. */
const digestOfText = (text: string) =>
  digestOf(new TextEncoder().encode(text.replaceAll('\r\n', '\n').trim()));

/** The sections that run. The custom ones hold the paths of the sources, which differ between machines. */
function withoutNames(wasm: BufferSource): Uint8Array<ArrayBuffer> {
  const bytes = ArrayBuffer.isView(wasm)
    ? new Uint8Array(wasm.buffer, wasm.byteOffset, wasm.byteLength)
    : new Uint8Array(wasm);
  const sections: Uint8Array[] = [];
  for (const reader = new Reader(bytes, 8); !reader.done; ) {
    const id = reader.byte();
    const content = reader.take(reader.leb());
    if (id !== SECTION.custom) sections.push(content);
  }
  return concat(sections);
}

async function digestOf(bytes: BufferSource): Promise<string> {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))));
}

export function isSameProgram(a: Identity, b: Identity): boolean {
  return a.language === b.language && (a.digest ?? b.digest) === (b.digest ?? a.digest);
}
