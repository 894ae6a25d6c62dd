/** Finds or installs the Rust toolchain that wasm-pack.toml names, and runs cargo with it. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { cache, exec, fail, root } from './util.js';

/**
 * @typedef {{ 'cargo-profile': string, cargo?: string[], rustc?: string[], 'wasm-opt'?: string[], lean?: Lean }} Profile
 * @typedef {{ rustc: string[], 'wasm-opt': string[] }} Lean
 *
 * @typedef {object} Settings
 * @property {{ version: string, target: string, 'build-std': string[] }} toolchain
 * @property {{ 'target-features': string[], 'link-args': string[] }} rustc
 * @property {Record<'release' | 'dev', Profile>} profile
 */
export const settings = /** @type {Settings} */ (
  /** @type {unknown} */ (parse(readFileSync(join(root, 'wasm-pack.toml'), 'utf8')))
);
const { version, target } = settings.toolchain;

const conda = join(cache, `rust-${version}`);
const rustupArgs = ['toolchain', 'install', version, '--profile', 'minimal', '--no-self-update'];
/** @type {[string, string[]][]} In order of preference. */
const installers = [
  ['rustup', [...rustupArgs, '-t', target, '-c', 'rust-src', '-c', 'clippy']],
  [
    'micromamba',
    ['create', '-qy', '-p', conda, '-c', 'conda-forge'].concat(
      ['rust', `rust-std-${target}`, 'rust-src'].map((name) => `${name}=${version}`),
    ),
  ],
];

/** @param {string} prefix */
function isComplete(prefix) {
  return [target, 'src'].every((part) => existsSync(join(prefix, 'lib/rustlib', part)));
}

function installed() {
  if (isComplete(conda)) return conda;
  const { status, stdout } = spawnSync('rustup', ['which', '--toolchain', version, 'cargo'], {
    encoding: 'utf8',
    env: { ...process.env, RUSTUP_AUTO_INSTALL: '0' },
  });
  const prefix = status === 0 && dirname(dirname(stdout.trim()));
  return prefix && isComplete(prefix) ? prefix : undefined;
}

function install() {
  for (const [command, args] of installers) {
    console.error(`Installing Rust ${version} for wasm with ${command}`);
    // Standard output may be `npm pack`'s, which callers parse.
    spawnSync(command, args, { stdio: ['ignore', 2, 2] });
    const prefix = installed();
    if (prefix) return prefix;
  }
  return fail(
    `Tutti needs Rust ${version} with the ${target} target and rust-src, and could not install it.\n` +
      'Install rustup (https://rustup.rs) or micromamba, and build again. Either of these must work:\n' +
      installers.map(([command, args]) => `  ${command} ${args.join(' ')}`).join('\n'),
  );
}

/** The folder of its commands. */
export const toolchainBin = () => join(installed() ?? install(), 'bin');

/**
 * Runs a cargo subcommand for the wasm target.
 * @param {string} subcommand @param {string[]} args
 */
export function cargoWasm(subcommand, args) {
  const bin = toolchainBin();
  const flags = [
    `-Ctarget-feature=${settings.rustc['target-features'].join(',')}`,
    ...settings.rustc['link-args'].map((arg) => `-Clink-arg=${arg}`),
    // Panic messages name source files, and the package should not name the builder's folders.
    `--remap-path-prefix=${homedir()}=~`,
  ];
  const std = `-Zbuild-std=${settings.toolchain['build-std'].join(',')}`;
  // A folder of its own: the native toolchain may be another version, and each would rebuild the other's.
  const folder = join(root, 'target/wasm');
  exec(join(bin, 'cargo'), [subcommand, '--target', target, '--target-dir', folder, std, ...args], {
    PATH: bin + delimiter + process.env.PATH,
    RUSTC_BOOTSTRAP: '1',
    CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f'),
  });
  return join(folder, target);
}

/**
 * Runs cargo for a module that shares no memory, and so needs none of the engine's flags.
 * @param {[string, ...string[]]} args @param {string} [platform] Another target, whose build shares the macros.
 */
export function cargoPlainWasm([subcommand, ...args], platform = target) {
  const bin = toolchainBin();
  const folder = join(root, 'target/plain-wasm');
  exec(join(bin, 'cargo'), [subcommand, '--target', platform, '--target-dir', folder, ...args], {
    PATH: bin + delimiter + process.env.PATH,
    CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${homedir()}=~`,
  });
  return join(folder, platform);
}
