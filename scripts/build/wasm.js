/** Builds the engine, full and lean, into pkg/generated: cargo, wasm-bindgen, then wasm-opt. */
import {
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { relink } from './lean.js';
import { cargoWasm, settings } from './toolchain.js';
import { cache, exec, execPackage, filesIn, fingerprint, root } from './util.js';

const generated = join(root, 'pkg/generated');
const exe = process.platform === 'win32' ? '.exe' : '';

/** scripts/bindgen says why each wait needs a function of its own. */
const KEEP_WAITS = '--no-inline=wait_alone_*';

/** The path of scripts/bindgen's program, which is built once for each version of wasm-bindgen. */
export function bindgen() {
  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  const version = lock.match(/name = "wasm-bindgen-cli-support"\s+version = "(.*)"/)?.[1];
  const program = join(cache, `bindgen-${fingerprint(filesIn('scripts/bindgen'), version)}${exe}`);
  if (!existsSync(program)) {
    const folder = join(cache, 'bindgen-target');
    exec('cargo', ['build', '-p', 'tutti-bindgen', '--profile', 'tool', '--target-dir', folder]);
    // Another clone may be looking for it, and must not find half a file.
    copyFileSync(join(folder, `tool/tutti-bindgen${exe}`), `${program}.${process.pid}`);
    renameSync(`${program}.${process.pid}`, program);
  }
  return program;
}

/** Recent builds are kept by fingerprint, for other clones, branches and installs from git. */
const builds = join(cache, 'engines');
const BUILDS_KEPT = 24;

/** @param {'release' | 'dev'} mode */
function compile(mode) {
  const {
    'cargo-profile': profile,
    cargo = [],
    rustc = [],
    'wasm-opt': optimise,
    lean,
  } = settings.profile[mode];
  /** @param {string} destination @param {string[]} flags */
  const generate = (destination, flags) => {
    // Not in Cargo.toml: cargo silently skips LTO for a crate that is also an rlib.
    const folder = cargoWasm('rustc', [
      '--crate-type',
      'cdylib',
      '--profile',
      profile,
      ...cargo,
      '--',
      ...flags,
    ]);
    rmSync(destination, { recursive: true, force: true });
    exec(bindgen(), [join(folder, profile, 'tutti.wasm'), destination]);
  };
  const [fullWasm, leanWasm] = [join(generated, 'engine_bg.wasm'), join(generated, 'lean_bg.wasm')];

  generate(generated, rustc);
  if (optimise) execPackage('binaryen', 'wasm-opt', [fullWasm, KEEP_WAITS, ...optimise, '-o', fullWasm]);
  if (!lean) return copyFileSync(fullWasm, leanWasm);

  const leanFolder = join(root, 'target/lean');
  generate(leanFolder, ['--cfg', 'lean', ...rustc, ...lean.rustc]);
  relink(leanFolder, generated, leanWasm);
  execPackage('binaryen', 'wasm-opt', [leanWasm, KEEP_WAITS, ...lean['wasm-opt'], '-o', leanWasm]);
}

/** @param {string} destination */
function keep(destination) {
  const staging = `${destination}.${process.pid}`;
  cpSync(generated, staging, { recursive: true });
  if (!existsSync(destination)) renameSync(staging, destination);
  const newestFirst = readdirSync(builds)
    .map((name) => join(builds, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of newestFirst.slice(BUILDS_KEPT)) rmSync(old, { recursive: true, force: true });
}

/** @param {'release' | 'dev'} mode */
export function buildWasm(mode) {
  const manifests = ['Cargo.toml', 'Cargo.lock'].map((name) => join(root, name));
  const place = () =>
    join(
      builds,
      fingerprint([...manifests, ...filesIn('src'), ...filesIn('scripts/bindgen')], [mode, settings]),
    );
  const kept = place();
  if (existsSync(kept)) return cpSync(kept, generated, { recursive: true });
  compile(mode);
  // Unless the sources were edited meanwhile.
  if (place() === kept) keep(kept);
}
