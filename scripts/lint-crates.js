/**
 * Runs rustfmt and clippy on the crates that use the crate `tutti-mpi`. Each is a workspace of its own, as a user's is,
 * so `cargo fmt --all` leaves them out. They share a target folder with tests/crate/quick.test.js.
 */
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cargoPlainWasm } from './build/toolchain.js';
import { exec, root } from './build/util.js';

const EXAMPLE = 'examples/rust-heat';
const PLAIN = ['tests/crate/cases', 'bench/rust'];

/** @param {string} folder */
const manifestIn = (folder) => ['--manifest-path', join(folder, 'Cargo.toml')];
/** @param {string} folder @param {string} [platform] */
const clippy = (folder, platform) =>
  cargoPlainWasm(['clippy', '--locked', ...manifestIn(folder), '--', '-D', 'warnings'], platform);

// The example finds the crate in its node_modules, so a copy is checked. There the crate is a member, and is linted too.
const copy = join(root, 'target/rust-heat');
rmSync(copy, { recursive: true, force: true });
for (const name of ['src', 'Cargo.toml', 'Cargo.lock'])
  cpSync(join(root, EXAMPLE, name), join(copy, name), { recursive: true, preserveTimestamps: true });
cpSync(join(root, 'crate'), join(copy, 'node_modules/tutti-mpi/crate'), {
  recursive: true,
  preserveTimestamps: true,
});

for (const folder of [...PLAIN, copy]) exec('cargo', ['fmt', '--check', ...manifestIn(folder)]);
for (const folder of PLAIN) clippy(folder);
// For wasm, wasm-bindgen-rayon would need a nightly compiler, and that would compile the macros again.
clippy(copy, 'host-tuple');
