// Keeps large zeroed globals out of object files, which in wasm would spell out every byte of them.
//
// Such a global becomes a label in assembly, followed by segments of one byte. Each is aligned to `STEP`, so the
// linker leaves a gap before it, and the gaps are the global's room.

const STEP_BITS = 18;
const STEP = 2 ** STEP_BITS;
const LARGE_BYTES = 2 ** 20;
/** The linker refuses this much, and more would only take longer to refuse. */
const MEMORY_BYTES = 2 ** 32;
/** Arrays start this much further into their steps in turn, or equal indices would compete for one set of the cache. */
const STAGGER = 17 * 64;
const STAGGERED = 16;

/** The groups are the name, the linkage, the type and the alignment. */
const ZEROED =
  /^@([\w.]+) = (internal )?(?:dso_local |hidden )*global ([[%{<].*) zeroinitializer, align (\d+)(?:, !.*)?$/gm;
const STRUCT = /^(%\S+|%".*") = type (.*)/gm;
const TOKEN = /%"[^"]*"|<\{|\}>|[[\]{}<>]|[^\s,[\]{}<>]+/g;
const SCALAR_BYTES: Record<string, number> = { half: 2, float: 4, double: 8, ptr: 8, fp128: 16 };

interface Layout {
  bytes: number;
  alignment: number;
}

const roundUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;

function layoutOf(type: string, structs: Map<string, string>): Layout {
  const tokens = (type.match(TOKEN) ?? []).reverse();
  function next(): Layout {
    const token = tokens.pop() ?? '';
    if (token.startsWith('%')) return layoutOf(structs.get(token) ?? '', structs);
    if (token === '[' || token === '<') {
      const [, count] = tokens.splice(-2);
      const element = next();
      tokens.pop();
      const bytes = Number(count) * element.bytes;
      return { bytes, alignment: token === '[' ? element.alignment : bytes };
    }
    if (token === '{' || token === '<{') {
      const whole = { bytes: 0, alignment: 1 };
      while (tokens.length > 0 && !tokens.at(-1)?.startsWith('}')) {
        const field = next();
        const alignment = token === '{' ? field.alignment : 1;
        whole.bytes = roundUp(whole.bytes, alignment) + field.bytes;
        whole.alignment = Math.max(whole.alignment, alignment);
      }
      tokens.pop();
      return { ...whole, bytes: roundUp(whole.bytes, whole.alignment) };
    }
    const bytes = SCALAR_BYTES[token] ?? 2 ** Math.ceil(Math.log2(Number(token.slice(1)) / 8));
    return { bytes, alignment: bytes };
  }
  return next();
}

function assembly(name: string, isInternal: boolean, offset: number, bytes: number): string[] {
  // "R" keeps a segment although nothing refers to it.
  const segment = (index: number) => `.section .bss.${name}.${index},\\22R\\22,@; .p2align ${STEP_BITS}`;
  const steps = Math.ceil(Math.min(offset + bytes, MEMORY_BYTES) / STEP);
  return [
    ...(isInternal ? [] : [`.globl ${name}`]),
    `${segment(0)}; .skip ${offset}; ${name}: .int8 0; .size ${name}, 1`,
    ...Array.from({ length: steps }, (_, index) => `${segment(index + 1)}; .int8 0`),
  ];
}

export function reserveLargeZeros(ir: string): string {
  let structs: Map<string, string> | undefined;
  let reserved = 0;
  return ir.replace(
    ZEROED,
    (line, name: string, linkage: string | undefined, type: string, alignment: string) => {
      structs ??= new Map([...ir.matchAll(STRUCT)].map(([, name = '', body = '']) => [name, body]));
      const { bytes } = layoutOf(type, structs);
      if (!(bytes >= LARGE_BYTES) || Number(alignment) > STEP) return line;
      const offset = roundUp((reserved++ % STAGGERED) * STAGGER, Number(alignment));
      const lines = assembly(name, linkage !== undefined, offset, bytes).map(
        (text) => `module asm "${text}"\n`,
      );
      return `${lines.join('')}@${name} = external dso_local global ${type}, align ${alignment}`;
    },
  );
}
