/** Writes the licences of the third-party code in dist/, from what the bundlers and cargo say went into it. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { libraryParts } from './libc/sources.js';
import { mpi4pyPart } from './mpi4py/index.js';
import { settings } from './toolchain.js';
import { root } from './util.js';

/** @typedef {{ name: string, version: string, license: string, folder?: string }} Part */

const FILE = 'THIRD-PARTY-NOTICES.txt';
/** Packages whose files are copied as they are, so that no bundler sees them. */
const COPIED = ['@jitl/quickjs-wasmfile-release-sync', 'coi-serviceworker'];
const STD = {
  name: 'The Rust standard library',
  version: settings.toolchain.version,
  license: 'MIT OR Apache-2.0',
};

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** The crates that are linked into a wasm module. @param {string} manifest @returns {Part[]} */
function crates(manifest) {
  /** @param {string[]} args */
  const cargo = (...args) =>
    execFileSync('cargo', [...args, '-q', '--manifest-path', manifest], {
      cwd: root,
      maxBuffer: 2 ** 26,
    }).toString();
  const { target } = settings.toolchain;
  // Only the tree leaves out what runs at build time, and only the metadata has the folders.
  const tree = `\n${cargo('tree', '--target', target, '-e', 'normal,no-proc-macro', '--prefix', 'none')}`;
  /** @type {(Part & { source: string | null, manifest_path: string })[]} */
  const all = JSON.parse(cargo('metadata', '--format-version', '1', '--filter-platform', target)).packages;
  return all
    .filter(({ name, version, source }) => source && tree.includes(`\n${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @param {Part} part */
function textsOf({ folder }) {
  if (!folder) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name))
    .map(({ name }) => readFileSync(join(folder, name), 'utf8').trim());
}

/** The playground is published alone too, so it gets a copy. @param {Set<string>} inputs What esbuild read. */
export function writeNotices(inputs) {
  const fromVite = join(root, 'dist/www/licenses.json');
  const names = [...COPIED, ...readJson(fromVite).map((/** @type {Part} */ { name }) => name)];
  rmSync(fromVite);
  const folders = new Set([
    ...[...inputs].flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
    ...names.map((name) => `node_modules/${name}`),
  ]);
  /** @type {Part[]} */
  const parts = [...folders].map((path) => ({
    ...readJson(join(root, path, 'package.json')),
    folder: join(root, path),
  }));
  parts.push(STD, ...libraryParts(), mpi4pyPart(), ...crates('Cargo.toml'), ...crates('binutils/Cargo.toml'));

  /** @type {Map<string, Set<string>>} Many share a text, which stands once beneath their names. */
  const holders = new Map();
  for (const part of parts) {
    const texts = textsOf(part);
    if (texts.length === 0)
      texts.push('These come with no file. They are under the standard licences named.');
    for (const text of texts) {
      holders.set(
        text,
        (holders.get(text) ?? new Set()).add(`${part.name} ${part.version} (${part.license})`),
      );
    }
  }
  const sections = [...holders]
    .map(([text, titles]) => `${[...titles].sort().join('\n')}\n\n${text}\n`)
    .sort();
  const notices = ['Tutti includes the following software.\n', ...sections].join(`\n${'='.repeat(80)}\n`);
  for (const folder of ['dist', 'dist/www']) writeFileSync(join(root, folder, FILE), notices);
}
