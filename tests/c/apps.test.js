// Compiling in other people's pages: the compiler's two large files must be found under each bundler.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { root } from '../../scripts/build/util.js';
import { browsers, isolation, launch, serve } from '../harness/browser.js';
import { folderWith } from '../harness/command.js';

const SOURCE = `#include <mpi.h>
#include <pthread.h>
static void *set(void *term) { *(int *)term = 1; return 0; }
int main(void) { int sum = 0; pthread_t thread; pthread_create(&thread, 0, set, &sum); pthread_join(thread, 0);
  MPI_Init(0, 0); MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  __builtin_printf("%d", sum); return MPI_Finalize(); }`;

const script = ({ compiler = {}, program = {}, world = {} }) => `
import { run } from 'tutti-mpi';
import { compile } from 'tutti-mpi/cc';
compile({ 'sum.c': ${JSON.stringify(SOURCE)} }, ${JSON.stringify(compiler)})
  .then(({ wasm }) => run({ wasm, ...${JSON.stringify(program)} }, { ranks: 2, ...${JSON.stringify(world)} }))
  .then(({ stdout }) => stdout, String)
  .then((text) => document.body.append(Object.assign(document.createElement('output'), { textContent: text })));`;

const page = (name) => `<!doctype html><body><script type="module" src="${name}"></script>`;

// What differs here is the bundler, so one browser is enough.
for (const name of browsers.slice(0, 1)) {
  describe(`C in an app's page, in ${name}`, { timeout: 600_000 }, () => {
    const servers = [];
    let browser, app;

    before(async () => {
      app = folderWith({
        'package.json': '{ "type": "module" }',
        'main.js': script({}),
        'index.html': page('/main.js'),
      });
      for (const part of ['dist', 'package.json']) {
        cpSync(join(root, part), join(app, 'node_modules/tutti-mpi', part), { recursive: true });
      }
      cpSync(join(root, 'node_modules/@yowasp'), join(app, 'node_modules/@yowasp'), { recursive: true });
      browser = await launch(name);
    });

    after(async () => {
      await browser?.close();
      for (const server of servers) await server.close();
    });

    async function expectSum(server) {
      servers.push(server);
      const tab = await browser.newPage();
      await tab.goto(server.url ?? server.resolvedUrls.local[0]);
      const output = await tab.waitForSelector('output', { timeout: 120_000 });
      assert.equal(await output.evaluate((element) => element.textContent), '22');
      await tab.close();
    }

    it("works under Vite's dev server and in its build", async () => {
      const { default: tutti } = await import('tutti-mpi/vite');
      const server = { host: '127.0.0.1', port: 0 };
      const config = () => ({ root: app, plugins: [tutti()], logLevel: 'error', server, preview: server });
      await expectSum(await (await vite.createServer(config())).listen());
      await vite.build(config());
      await expectSum(await vite.preview(config()));
    });

    it('works under webpack 5', async () => {
      const path = join(app, 'webpack');
      const config = { mode: 'development', context: app, entry: './main.js', output: { path } };
      const { errors, warnings } = (await promisify(webpack)(config)).compilation;
      assert.deepEqual([...errors, ...warnings], []);
      writeFileSync(join(path, 'index.html'), '<!doctype html><body><script src="main.js"></script>');
      await expectSum(await serve(path));
    });

    it('works through esbuild under a strict Content-Security-Policy, from copies of the files', async () => {
      const contents = script({
        compiler: { clangUrl: 'node_modules/@yowasp/clang/gen', workerUrl: 'cc-worker.js' },
        program: { runnerUrl: 'c-runner.js' },
        world: { urls: { worker: 'worker.js' } },
      });
      await esbuild.build({
        stdin: { contents, resolveDir: app },
        bundle: true,
        format: 'esm',
        outfile: join(app, 'main.js'),
      });
      for (const file of ['worker.js', 'cc-worker.js', 'c-runner.js']) {
        cpSync(createRequire(join(app, 'package.json')).resolve(`tutti-mpi/${file}`), join(app, file));
      }
      const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
      await expectSum(await serve(app, { ...isolation, 'Content-Security-Policy': policy }));
    });
  });
}
