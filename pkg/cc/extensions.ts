// x86's options for its vector extensions. The intrinsics work without them, so they only define gcc's macros.

/** Each includes those before it. Every x86-64 has the first two. */
const LEVELS = ['sse', 'sse2', 'sse3', 'ssse3', 'sse4.1', 'sse4.2', 'avx', 'avx2'];

/** The highest level that an option asks for, by the first pattern that matches. Wasm has nothing like AVX-512. */
const IMPLIED: [RegExp, string][] = [
  [/^-march=(x86-64|k8|nocona)$/, 'sse2'],
  [/^-m(sse4|arch=(x86-64-v2|nehalem|corei7))$/, 'sse4.2'],
  [/^-m(fma|arch=(sandy|ivy)bridge)$/, 'avx'],
  [/^-m(avx512|arch=)/, 'avx2'],
];

const levelOf = (option: string) =>
  LEVELS.indexOf(IMPLIED.find(([pattern]) => pattern.test(option))?.[1] ?? option.replace(/^-m/, ''));

/** As `-D` options. */
export function extensionMacros(args: string[]): string[] {
  const options = args.filter((arg) => arg.startsWith('-m'));
  const names = LEVELS.slice(0, Math.max(LEVELS.indexOf('sse2'), ...options.map(levelOf)) + 1);
  const fma = options.some(
    (option) => option === '-mfma' || (option.startsWith('-march') && LEVELS[levelOf(option)] === 'avx2'),
  );
  return [...names, ...(fma ? ['fma'] : [])].map((name) => `-D__${name.toUpperCase().replace('.', '_')}__`);
}
