/** Runs wasm-pack as a user of the crate does, and installs what that needs. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse } from 'smol-toml';
import { toolchainBin } from './toolchain.js';
import { cache, exec, root } from './util.js';

const WASM_PACK = '0.14.0';

/** Arguments of `wasmPack`, after any others, that give a crate a shared memory as the example has. */
export const SHARED_MEMORY = ['--', '--config', join(root, 'examples/rust-heat/.cargo/config.toml')];

/** The folder of wasm-pack's command: from conda-forge, or else built from its sources. */
function wasmPackBin() {
  const prefix = join(cache, `wasm-pack-${WASM_PACK}`);
  const isThere = () => existsSync(join(prefix, 'bin/wasm-pack'));
  const create = ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `wasm-pack=${WASM_PACK}`];
  if (!isThere()) spawnSync('micromamba', create, { stdio: 'inherit' });
  if (!isThere()) exec('cargo', ['install', 'wasm-pack', '--version', WASM_PACK, '--root', prefix]);
  // Without a fresh stamp, wasm-pack asks the network whether it is the latest version.
  writeFileSync(
    join(prefix, 'bin/wasm-pack.stamp'),
    `created ${new Date().toISOString()}\nversion ${WASM_PACK}`,
  );
  return join(prefix, 'bin');
}

/**
 * The folder of the wasm-bindgen command for a crate. wasm-pack would download it, unless it is on PATH.
 * @param {string} crate
 */
function bindgenBin(crate) {
  const { package: locked } = parse(readFileSync(join(crate, 'Cargo.lock'), 'utf8'));
  const version = /** @type {{ name: string, version: string }[]} */ (locked).find(
    ({ name }) => name === 'wasm-bindgen',
  )?.version;
  const prefix = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(prefix, 'bin/wasm-bindgen'))) {
    // It runs for a second, so its compile time is what counts.
    const quickly = ['--debug', '--no-default-features', '--bin', 'wasm-bindgen'];
    exec('cargo', ['install', `wasm-bindgen-cli@${version}`, ...quickly, '--root', prefix], {
      CARGO_PROFILE_DEV_DEBUG: 'false',
    });
  }
  return join(prefix, 'bin');
}

/**
 * Runs `wasm-pack build` in a crate's folder, which must have a lock file.
 * @param {string} crate @param {string[]} [args]
 */
export function wasmPack(crate, args = []) {
  // The last has binaryen's wasm-opt, which wasm-pack would download too.
  const tools = [toolchainBin(), wasmPackBin(), bindgenBin(crate), join(root, 'node_modules/.bin')];
  const { status, error } = spawnSync('wasm-pack', ['build', ...args], {
    cwd: crate,
    stdio: ['ignore', 2, 2],
    env: {
      ...process.env,
      PATH: [...tools, process.env.PATH].join(delimiter),
      CARGO_TARGET_DIR: join(root, 'target/wasm-pack'),
      // Makes this toolchain take what a crate with threads asks of a nightly one.
      RUSTC_BOOTSTRAP: '1',
    },
  });
  if (status !== 0) throw new Error(`wasm-pack failed in ${crate}`, { cause: error });
}
