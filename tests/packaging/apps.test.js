// The package in other people's apps, from one packed tarball and from git.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { Project, ts } from 'ts-morph';
import * as vite from 'vite';
import webpack from 'webpack';
import { root } from '../../scripts/build/util.js';
import { browsers, isolation, launch, serve } from '../harness/browser.js';
import { folderWith } from '../harness/command.js';
import { appWith, pack, succeed } from './install.js';

const PI = '3.141593';
const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
/** The other exports are files for an app to copy. */
const modules = Object.keys(exports).filter((name) => exports[name].types);
const launched = {};
const servers = [];
let tarball, app;

const tool = (name) => join(root, 'node_modules/.bin', name);
const resolveInApp = (name) => createRequire(join(app, 'package.json')).resolve(name);
const node = (cwd, script, ...flags) =>
  succeed(cwd, process.execPath, ...flags, '--input-type=module', '-e', script);

function writePage(folder, script, name = 'index.html') {
  writeFileSync(join(folder, name), `<!doctype html><body><script type="module" src="${script}"></script>`);
}

async function urlOf(folder, headers) {
  servers.push(await serve(folder, headers));
  return servers.at(-1).url;
}

/** Opens the page in each browser, and compares what it reports. */
async function expectPage(url, expected) {
  for (const [name, browser] of Object.entries(launched)) {
    const page = await browser.newPage();
    await page.goto(url);
    const output = await page.waitForSelector('output');
    const text = await output.evaluate((element) => element.textContent);
    await page.close();
    if (expected instanceof RegExp) assert.match(text, expected, name);
    else assert.equal(text, expected, `${name}: ${text}`);
  }
}

/** Bundles as `esbuild ENTRY --bundle` does, and gives the folder of the page. */
async function bundled(folder, entry) {
  const outdir = join(folder, `esbuild-${entry}`);
  const { warnings } = await esbuild.build({ entryPoints: [join(folder, entry)], bundle: true, outdir });
  assert.deepEqual(warnings, []);
  writePage(outdir, entry);
  return outdir;
}

async function computesPi(folder) {
  assert.equal(await node(folder, "import { pi } from './pi.js'; console.log(await pi())"), `${PI}\n`);
  await succeed(folder, 'npx', '--no', 'tutti', 'run', '-n', '2', 'count.js');
  await expectPage(await urlOf(await bundled(folder, 'function.js')), PI);
}

describe('the package', { timeout: 1_200_000 }, () => {
  before(async () => {
    tarball = await pack();
    app = await appWith(tarball);
    for (const name of browsers) launched[name] = await launch(name);
  });

  after(async () => {
    for (const server of servers) await server.close();
    for (const browser of Object.values(launched)) await browser.close();
  });

  it('computes π from the tarball, in Node and through esbuild', () => computesPi(app));

  it('computes π from a git URL likewise', async () => {
    await computesPi(await appWith(`git+${pathToFileURL(root)}`));
  });

  it('does not install the C compiler', () => assert.ok(!existsSync(join(app, 'node_modules/@yowasp'))));

  it('names the headers in a page that lacks them', async () => {
    const url = await urlOf(await bundled(app, 'function.js'), {});
    await expectPage(url, /^not-isolated: .*Opener-Policy: same-origin.*Embedder-Policy: require-corp/);
  });

  it("works under Vite's dev server and in its build, with a TypeScript rank module", async () => {
    writePage(app, '/both.js');
    const { default: tutti } = await import(pathToFileURL(resolveInApp('tutti-mpi/vite')));
    const warnings = [];
    const customLogger = { ...vite.createLogger('error'), warn: (text) => warnings.push(text) };
    customLogger.warnOnce = customLogger.warn;
    const address = { host: '127.0.0.1', port: 0 };
    const config = () => ({
      root: app,
      plugins: [tutti()],
      customLogger,
      logLevel: 'warn',
      server: address,
      preview: address,
    });

    const dev = await (await vite.createServer(config())).listen();
    servers.push(dev);
    await expectPage(dev.resolvedUrls.local[0], `${PI} ${PI}`);

    await vite.build(config());
    const preview = await vite.preview(config());
    servers.push(preview);
    await expectPage(preview.resolvedUrls.local[0], `${PI} ${PI}`);
    assert.deepEqual(warnings, []);
  });

  it('works under webpack 5', async () => {
    // The app's own TypeScript is not the package's concern.
    const context = join(app, 'webpack-sources');
    for (const name of ['both.js', 'pi.js', 'report.js', 'height.js'])
      cpSync(join(app, name), join(context, name));
    writeFileSync(
      join(context, 'rank.ts'),
      (await esbuild.transform(readFileSync(join(app, 'rank.ts')), { loader: 'ts' })).code,
    );

    const path = join(app, 'webpack');
    const stats = await new Promise((resolve, reject) => {
      const config = {
        mode: 'production',
        context,
        entry: './both.js',
        output: { path },
        performance: false,
      };
      webpack(config, (error, stats) => (error ? reject(error) : resolve(stats)));
    });
    assert.match(stats.toString('errors-warnings'), /^webpack compiled successfully$/);
    writeFileSync(join(path, 'index.html'), '<!doctype html><body><script src="main.js"></script>');
    await expectPage(await urlOf(path), `${PI} ${PI}`);
  });

  it('works when it is bundled for a server, far from its installed files', async () => {
    const outdir = folderWith();
    const options = {
      entryPoints: [join(app, 'server.js')],
      bundle: true,
      platform: 'node',
      logLevel: 'error',
    };
    const outputOf = (name) => succeed(outdir, process.execPath, name);
    // What esbuild asks of any ES module for Node that bundles CommonJS, as ws is.
    const js =
      "import nodeModule from 'node:module'; const require = nodeModule.createRequire(import.meta.url);";
    for (const [name, settings] of Object.entries({
      'esbuild.cjs': { minify: true },
      'esbuild.mjs': { format: 'esm', banner: { js } },
    })) {
      const { warnings } = await esbuild.build({ ...options, ...settings, outfile: join(outdir, name) });
      assert.deepEqual([warnings, await outputOf(name)], [[], `${PI} program.js:2 AC ws://a/\n`]);

      // With conditions of the app's own, esbuild takes the build for plain Node.
      await esbuild.build({ ...options, ...settings, conditions: [], outfile: join(outdir, name) });
      assert.match(await outputOf(name), /^startup-failed: .*add "module".*mark tutti-mpi as external/);
    }

    const stats = await promisify(webpack)({
      mode: 'production',
      target: 'node20',
      context: app,
      entry: './server.js',
      output: { path: outdir },
      optimization: { minimize: false },
    });
    assert.equal(stats.toString('errors-only'), '');
    assert.equal(await outputOf('main.js'), `${PI} program.js:2 AC ws://a/\n`);
  });

  it('works as a plain module from another origin, and downloads at most 235 kB', async (t) => {
    const files = join(app, 'node_modules/tutti-mpi');
    const cdn = await serve(files, { 'Access-Control-Allow-Origin': '*' });
    servers.push(cdn);
    const imports = { 'tutti-mpi': `${cdn.url}/dist/browser/index.js` };
    writeFileSync(
      join(app, 'plain.html'),
      `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
       <body><script type="module" src="function.js"></script>`,
    );
    await expectPage(`${await urlOf(app)}/plain.html`, PI);

    const bytes = [...cdn.requested].reduce(
      (sum, path) => sum + gzipSync(readFileSync(join(files, path))).length,
      0,
    );
    t.diagnostic(`a page with a JavaScript program downloads ${bytes} bytes, gzipped`);
    assert.ok(bytes <= 235_000, `${bytes} bytes`);
  });

  it('works under a strict Content-Security-Policy, and says what such a page needs', async () => {
    const folder = await bundled(app, 'strict.js');
    for (const name of ['worker.js', 'engine.wasm'])
      cpSync(resolveInApp(`tutti-mpi/${name}`), join(folder, 'tutti', name));
    cpSync(join(app, 'count.js'), join(folder, 'count.js'));
    const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
    const url = await urlOf(folder, { ...isolation, 'Content-Security-Policy': policy });
    await expectPage(`${url}/?case=module`, '2,2');
    await expectPage(`${url}/?case=none`, /^startup-failed: .*urls\.worker/);
    await expectPage(`${url}/?case=function`, /^startup-failed: .*URL of a module/);
  });

  it('stays isolated on a host with no headers in a browser like Safari, by the manual and in the playground', {
    skip: !browsers.includes('chromium'),
  }, async () => {
    const [recipe] = readFileSync(join(root, 'docs/deployment.md'), 'utf8').match(
      /<script>\s*window\.coi[^`]*/,
    );
    cpSync(
      join(root, 'node_modules/coi-serviceworker/coi-serviceworker.js'),
      join(app, 'coi-serviceworker.js'),
    );
    writeFileSync(join(app, 'manual.html'), recipe);
    writeFileSync(join(app, 'untold.html'), recipe.replace(/coepCredentialless.*/, ''));
    for (const [path, expected] of [
      ['untold.html', 'credentialless'],
      ['manual.html', 'require-corp'],
      ['node_modules/tutti-mpi/dist/www/', 'require-corp'],
    ]) {
      const page = await launched.chromium.newPage();
      // Its script takes any browser without this for one that wants `credentialless`.
      await page.evaluateOnNewDocument('window.chrome = undefined');
      await page.goto(`${await urlOf(app, {})}/${path}`);
      await page.waitForFunction(() => crossOriginIsolated);
      await page.reload();
      const policy = async () => (await fetch(location.href)).headers.get('Cross-Origin-Embedder-Policy');
      assert.equal(await page.evaluate(policy), expected, path);
      await page.close();
    }
  });

  it('is harmless to import during server-side rendering, whichever build is picked', async () => {
    const script = `
      const before = Object.getOwnPropertyNames(globalThis);
      for (const name of ['tutti-mpi', 'tutti-mpi/rank', './node_modules/tutti-mpi/dist/browser/index.js']) await import(name);
      console.log(Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name)));`;
    assert.equal(await node(app, script), '[]\n');
  });

  it('has types that hold in a strict app', async () => {
    symlinkSync(join(root, 'node_modules/vite'), join(app, 'node_modules/vite'));
    const flags = '--strict --noEmit --allowJs --target es2022 --module preserve --skipLibCheck';
    await succeed(app, tool('tsc'), ...flags.split(' '), 'types.ts', 'rank.ts');
    await succeed(app, tool('tsc'), ...flags.split(' ').slice(0, -1), 'rank.ts');
  });

  it('has types for every entry point under moduleResolution: node10', () => {
    // TypeScript 7 has dropped that setting, and ts-morph has an earlier one.
    const compilerOptions = {
      strict: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.ES2022,
      moduleResolution: ts.ModuleResolutionKind.Node10,
      ignoreDeprecations: `${ts.versionMajorMinor.split('.')[0]}.0`,
      types: [],
    };
    const project = new Project({ compilerOptions });
    const imports = modules.map(
      (name, index) => `export * as entry${index} from 'tutti-mpi${name.slice(1)}';`,
    );
    project.createSourceFile(join(app, 'node10.ts'), imports.join('\n'));
    assert.deepEqual(
      project.getPreEmitDiagnostics().map((found) => found.getMessageText()),
      [],
    );
  });

  it('passes publint and attw', async () => {
    await succeed(app, tool('publint'), 'run', '--strict', tarball);
    // This includes `moduleResolution: node10`. There are only ES modules, which `require` need not load.
    const ignored = ['--ignore-rules', 'cjs-resolves-to-esm'];
    await succeed(app, tool('attw'), tarball, ...ignored, '--entrypoints', ...modules);
  });
});
