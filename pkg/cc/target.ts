// The machine that a rank's code is compiled for, be it the program's or the library's.

/** Programs are written for 64-bit Linux, and test for it. */
export const TARGET_FLAGS = [
  '--target=wasm64-unknown-unknown',
  ...['__linux__', '__linux', '__unix__', '__unix'].map((name) => `-D${name}`),
  '-pthread',
  '-msimd128',
  // Both in the legacy form of wasm's exceptions, since Node 20 has no other.
  '-fwasm-exceptions',
  ...['-mllvm', '-wasm-enable-sjlj'],
];
