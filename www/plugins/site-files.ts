/** What the site needs beside its bundle: a service worker, the compiler at `clang/` and Python at `pyodide/`. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import type { Plugin } from 'vite';

const installed = (path: string) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

export function siteFiles(): Plugin {
  return {
    name: 'site-files',
    enforce: 'pre',
    // Vite would copy the 100 MB that `tutti-mpi/cc` points at into the bundle, and so into the npm package.
    transform: {
      filter: { code: '@yowasp/clang/gen/' },
      handler: (code) => code.replace(/new URL\((?=["'][./]*@yowasp)/g, '$&/* @vite-ignore */ '),
    },
    configureServer({ middlewares }) {
      middlewares.use('/clang', sirv(installed('@yowasp/clang/gen')));
      middlewares.use('/pyodide', sirv(installed('pyodide')));
    },
    generateBundle() {
      const source = readFileSync(installed('coi-serviceworker/coi-serviceworker.js'));
      this.emitFile({ type: 'asset', fileName: 'coi-serviceworker.js', source });
    },
  };
}
