/**
 * Bundles pkg/ into three folders of dist/: `browser`, `node`, and `server` for apps that are bundled for Node.
 *
 * A bundler moves code away from the files beside it. So `browser` and `server` refer to no file by URL: workers
 * and wasm are embedded in modules that load on demand. pkg/assets.d.ts describes those imports.
 */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { gzipAsync } from '@gfx/zopfli';
import * as esbuild from 'esbuild';
import { cache, filesIn, fingerprint, root } from './util.js';

/**
 * @typedef {'browser' | 'node' | 'server'} Platform
 *
 * @typedef {object} Target
 * @property {Platform} platform
 * @property {boolean} minify
 * @property {string} folder In the checkout. The platform's folder lies in it.
 * @property {boolean} [extended] The value of `EXTENDED`: see pkg/assets.d.ts.
 * @property {RegExp} [only] The names of the files in pkg/generated that are copied beside a Node bundle.
 */

const COMMAND = 'pkg/cli/index.ts';
/** Every page downloads it. The other scripts load on demand. */
const WORKER = 'pkg/worker/entry.ts';

/** Each becomes dist/PLATFORM/NAME.js, for the `exports` of package.json. */
const shared = {
  index: 'pkg/index.ts',
  cc: 'pkg/cc/index.ts',
  webrtc: 'pkg/net/index.ts',
  judge: 'pkg/judge/index.ts',
  rank: 'pkg/rank/index.ts',
  rust: 'pkg/rust/index.ts',
  scale: 'pkg/scale/index.ts',
  trace: 'pkg/trace/index.ts',
};
/** @type {Record<Platform, Record<string, string>>} */
const entryPoints = {
  browser: shared,
  server: shared,
  node: {
    ...shared,
    cli: COMMAND,
    'judge-child': 'pkg/cli/judge/child.ts',
    vite: 'pkg/vite.ts',
  },
};

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** @type {Set<string>} The files that went into any bundle. */
export const inputs = new Set();

/** @param {esbuild.BuildOptions} options */
async function build(options) {
  const result = await esbuild.build({ ...options, metafile: true });
  for (const path of Object.keys(result.metafile.inputs)) inputs.add(path);
  return result;
}

/** In Node builds, `NAME.node.ts` stands in for `NAME.ts`. @type {import('esbuild').Plugin} */
const nodeTwins = {
  name: 'node-twins',
  setup(plugin) {
    plugin.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, importer }) => {
      const twin = resolve(resolveDir, path.replace(/\.ts$/, '.node.ts'));
      return twin !== importer && existsSync(twin) ? { path: twin } : undefined;
    });
  },
};

/** Vite warns an app of any chunk above 500 kB. */
const LONGEST_TEXT = 450_000;
/** @type {string[]} What `part:N` exports. */
const parts = [];

/** An expression for this text, which loads a long one from several modules. @param {string} text */
function longText(text) {
  if (text.length <= LONGEST_TEXT) return JSON.stringify(text);
  const imports = [];
  for (let at = 0; at < text.length; at += LONGEST_TEXT) {
    imports.push(`import('part:${parts.push(text.slice(at, at + LONGEST_TEXT)) - 1}')`);
  }
  return `(await Promise.all([${imports}])).map((part) => part.default).join('')`;
}

/** Every page downloads this one. Zopfli's gzip is 4% shorter than zlib's, but takes seconds to write. */
const LEAN_ENGINE = 'lean_bg.wasm';
const ZOPFLI = { numiterations: 5, blocksplittingmax: 40 };
/** It takes seconds to compress and seldom changes, so the cache keeps the result. */
const C_LIBRARY = 'library.tar';

/** @param {string} file @param {boolean} minify */
async function gzip(file, minify) {
  if (minify && basename(file) === LEAN_ENGINE)
    return Buffer.from(await gzipAsync(readFileSync(file), ZOPFLI));
  const compress = () => gzipSync(readFileSync(file), { level: 9 });
  if (basename(file) !== C_LIBRARY) return compress();
  const kept = join(cache, `c-library-${fingerprint([file], [])}.gz`);
  if (!existsSync(kept)) {
    writeFileSync(`${kept}.${process.pid}`, compress());
    renameSync(`${kept}.${process.pid}`, kept);
  }
  return readFileSync(kept);
}

/** Compressed first: gzip does much worse on the base64 of plain wasm. @param {string} file @param {boolean} minify */
const embeddedBytes = async (file, minify) =>
  `export default async () => {
     const text = atob(${longText((await gzip(file, minify)).toString('base64'))});
     const packed = new Uint8Array(text.length);
     for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
     const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
     return new Uint8Array(await new Response(stream).arrayBuffer());
   };`;

const IMPORT_INSTALLED_FILE = "import { installedFile } from './pkg/installed-file.ts';";

// The module that stands for an asset.
/** @type {Record<string, Record<Platform, (file: string, minify: boolean) => string | Promise<string>>>} */
const assetModules = {
  script: {
    node: (file) => `${IMPORT_INSTALLED_FILE} export default installedFile('${basename(file)}').href;`,
    server(file) {
      // Without a name, each frame of a stack trace would quote the whole script.
      const text = `${readFileSync(file, 'utf8')}//# sourceURL=tutti-mpi/${basename(file)}`;
      rmSync(file);
      return `export default 'data:text/javascript;base64,' + Buffer.from(${JSON.stringify(text)}).toString('base64');`;
    },
    browser: (file) =>
      `export default URL.createObjectURL(new Blob([${JSON.stringify(readFileSync(file, 'utf8'))}],
         { type: 'text/javascript' }));`,
  },
  bytes: {
    node: (file) =>
      `import { readFile } from 'node:fs/promises';
       ${IMPORT_INSTALLED_FILE}
       export default () => readFile(installedFile('../${basename(file)}'));`,
    server: embeddedBytes,
    browser: embeddedBytes,
  },
};

/** @param {Target} target @returns {import('esbuild').Plugin} */
function assets(target) {
  const { platform, minify, folder, only } = target;
  return {
    name: 'assets',
    setup(plugin) {
      plugin.onResolve({ filter: /^(script|bytes|source):/ }, ({ path, resolveDir }) => {
        const [namespace = '', file = ''] = path.split(':');
        return { namespace, path: relative(root, resolve(resolveDir, file)) };
      });
      // The same text in every build: the judge counts the instructions that it takes.
      plugin.onLoad({ filter: /./, namespace: 'source' }, async ({ path }) => {
        const fixed = {
          format: /** @type {const} */ ('iife'),
          minify: true,
          minifySyntax: true,
          write: false,
        };
        const { outputFiles } = await build({
          ...options({ folder, platform: 'browser', minify: true, extended: true }),
          ...fixed,
          entryPoints: [path],
        });
        // The space keeps `restoreImportHints` out of it.
        return { contents: outputFiles?.[0]?.text.replace(/\bimport\(/g, 'import ('), loader: 'text' };
      });
      plugin.onResolve({ filter: /^part:/ }, ({ path }) => ({
        namespace: 'part',
        path: path.replace(':', '-'),
      }));
      plugin.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
        contents: parts[Number(path.slice('part-'.length))],
        loader: 'text',
      }));
      for (const [namespace, modules] of Object.entries(assetModules)) {
        plugin.onLoad({ filter: /./, namespace }, async ({ path }) => {
          let file = join(root, path);
          if (namespace === 'script') {
            file = join(root, folder, platform, `${basename(dirname(path))}-${basename(path, '.ts')}.js`);
            const extended = join(root, path) !== join(root, WORKER);
            await build({ ...options({ ...target, extended }), entryPoints: [path], outfile: file });
          } else if (platform === 'node' && (only?.test(path) ?? true)) {
            copyFileSync(file, join(root, folder, basename(path)));
          }
          return { contents: await modules[platform](file, minify), resolveDir: root };
        });
      }
    },
  };
}

/** @param {Target} target @returns {import('esbuild').BuildOptions} */
function options(target) {
  const { platform, minify, extended = false } = target;
  return {
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    platform: platform === 'browser' ? 'browser' : 'node',
    target: 'es2022',
    minify: minify && platform === 'browser',
    external: Object.keys({
      ...manifest.peerDependencies,
      ...manifest.optionalDependencies,
      ...(platform === 'node' && manifest.dependencies),
      ...(platform === 'server' && { ws: true }),
    }),
    ...(platform === 'server' && {
      inject: ['scripts/build/module-url.js'],
      // Its build for Node is CommonJS, whose `require` breaks in a bundle that is an ES module.
      alias: { yaml: './node_modules/yaml/browser/index.js' },
    }),
    define: {
      EXTENDED: String(extended),
      PACKAGE_VERSION: JSON.stringify(manifest.version),
      PACKAGE_DESCRIPTION: JSON.stringify(manifest.description),
    },
    loader: { '.h': 'text', '.c': 'text', '.py': 'text' },
    plugins: [assets(target), ...(platform === 'browser' ? [] : [nodeTwins])],
    logLevel: 'warning',
  };
}

/** @param {string} folder */
function empty(folder) {
  rmSync(join(root, folder), { recursive: true, force: true });
  mkdirSync(join(root, folder), { recursive: true });
}

/** @param {Target} target @param {Record<string, string>} entryPoints */
const buildEntries = (target, entryPoints) =>
  build({ ...options(target), entryPoints, outdir: join(target.folder, target.platform), splitting: true });

/** The command alone, with no wasm but the engine's. It runs JavaScript programs. @param {string} folder */
export async function bundleCommand(folder) {
  empty(folder);
  await buildEntries({ platform: 'node', minify: false, folder, only: /_bg\.wasm$/ }, { cli: COMMAND });
}

/** @param {boolean} minify */
export async function bundle(minify) {
  empty('dist');
  copyFileSync(join(root, 'pkg/mpi.h'), join(root, 'dist/mpi.h'));
  for (const platform of /** @type {Platform[]} */ (Object.keys(entryPoints)))
    await buildEntries({ platform, minify, folder: 'dist' }, entryPoints[platform]);
  if (minify) for (const file of filesIn('dist/browser')) restoreImportHints(file);
}

/** Minifying drops the comments that tell other bundlers to leave an `import(url)` alone. @param {string} file */
function restoreImportHints(file) {
  const hinted = 'import(/* webpackIgnore: true */ /* @vite-ignore */ ';
  writeFileSync(file, readFileSync(file, 'utf8').replace(/\bimport\((?=[\w$])/g, hinted));
}
