// The crate states part of the ABI in Rust. It must agree with mpi.h.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';

const [abi, header] = ['crate/src/abi.rs', 'pkg/mpi.h'].map((path) =>
  readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'),
);
const timeout = 10_000;

it("has the header's constants", { timeout }, () => {
  const constants = [...abi.matchAll(/^pub const (\w+): \w+ = ([^ ;]+)/gm)];
  assert.equal(constants.length, abi.match(/pub const/g).length);
  for (const [, name, value] of constants) {
    const [, expected] = header.match(new RegExp(`^#define MPI_${name} .*?(-?\\b(0x)?[\\da-f]+)\\)?$`, 'm'));
    assert.equal(Number(value), Number(expected), name);
  }
});

it("has pointers where the header's calls do", { timeout }, () => {
  const pointers = (parameters, pattern) => parameters.split(',').map((parameter) => pattern.test(parameter));
  const calls = [...abi.matchAll(/^ +(MPI_\w+)\(([^)]*)\);/gm)];
  assert.ok(calls.length > 0);
  for (const [, name, parameters] of calls) {
    const [, expected] = header.match(new RegExp(`^int ${name}\\(([^)]*)\\)`, 'm'));
    assert.deepEqual(pointers(parameters, /\*|: (In|Out|UserFunction)/), pointers(expected, /[*[]/), name);
  }
});
