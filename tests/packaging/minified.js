// Part of `npm run test:bundlers`: the suites of tests/api, with the page and the ranks' workers built and minified
// from the tarball by each bundler.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { root } from '../../scripts/build/util.js';
import { browsers, launch, serve } from '../harness/browser.js';
import { installedCopy, pack } from './install.js';

const PAGE = '<!doctype html><meta charset="utf-8"><script type="module" src="./page.js"></script>';

/** Each builds the app into `outDir`, with its default settings for production. */
const bundlers = {
  vite: (app, outDir) => vite.build({ root: app, base: './', logLevel: 'error', build: { outDir } }),
  async webpack(context, path) {
    const config = { mode: 'production', context, entry: { page: './page.js' }, output: { path } };
    const stats = await promisify(webpack)(config);
    assert.ok(!stats.hasErrors(), stats.toString('errors-only'));
    writeFileSync(join(path, 'index.html'), PAGE.replace(' type="module"', ''));
  },
  async esbuild(absWorkingDir, outdir) {
    const entryPoints = ['page.js', 'rank.js'];
    await esbuild.build({ absWorkingDir, entryPoints, outdir, bundle: true, minify: true, format: 'esm' });
    writeFileSync(join(outdir, 'index.html'), PAGE);
  },
};

async function appWithSuites() {
  const app = await installedCopy(new URL('./minified-app', import.meta.url), await pack());
  for (const path of ['tests/api', 'tests/judge/support.js', 'examples', 'node_modules/chai'])
    cpSync(join(root, path), join(app, path), { recursive: true, force: false });
  // One test has the app serve this file itself.
  cpSync(join(root, 'dist/browser/native-api.js'), join(app, 'dist/browser/native-api.js'));
  cpSync(join(root, 'tests/harness/suite.js'), join(app, 'tests/harness/original.js'));
  // One suite uses the judge, and webpack wants the compiler's files for that.
  symlinkSync(join(root, 'node_modules/@yowasp'), join(app, 'node_modules/@yowasp'));
  const suites = readdirSync(join(app, 'tests/api'))
    .filter((name) => name.endsWith('.suite.js'))
    .map((name) => `tests/api/${name}`);
  // A suite finds the files that it runs by URL from its own place, which a bundle does not keep.
  for (const path of suites) {
    const text = readFileSync(join(app, path), 'utf8');
    writeFileSync(join(app, path), text.replaceAll('import.meta.url', `location.origin + '/${path}'`));
  }
  writeFileSync(join(app, 'suites.js'), suites.map((path) => `import './${path}';\n`).join(''));
  writeFileSync(join(app, 'index.html'), PAGE);
  return app;
}

describe('the API suites', { timeout: 3_600_000 }, () => {
  const launched = {};
  let app, server;

  before(async () => {
    app = await appWithSuites();
    server = await serve(app);
    for (const name of browsers) launched[name] = await launch(name);
  });

  after(async () => {
    server?.close();
    for (const browser of Object.values(launched)) await browser.close();
  });

  async function runSuites(t, browser, url) {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(url);
    const names = await page.evaluate(() => globalThis.tests.map(({ name }) => name));
    assert.ok(names.length > 100, `only ${names.length} tests were bundled`);
    const failures = [];
    for (const [index, name] of names.entries()) {
      const failure = await page.evaluate(async (index) => {
        try {
          await globalThis.tests[index].body();
        } catch (error) {
          return String(error);
        }
      }, index);
      if (failure) failures.push(`${name}: ${failure}`);
    }
    t.diagnostic(`${names.length} tests`);
    assert.deepEqual(failures, []);
  }

  for (const [bundler, build] of Object.entries(bundlers)) {
    it(`pass when ${bundler} has minified them`, async (t) => {
      await build(app, join(app, bundler));
      for (const [name, browser] of Object.entries(launched))
        await t.test(name, (t) => runSuites(t, browser, `${server.url}/${bundler}/`));
    });
  }
});
