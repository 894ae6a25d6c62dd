// `tutti-mpi/cc`: what it accepts, what it reports, and its limits.
import { compile, createCompiler } from 'tutti-mpi/cc';
import { assert, rejects, test, world } from '../harness/suite.js';
import { clangUrl, program } from './support.js';

const inNode = (name, body) => test(name, body, { only: ['node'] });
const output = async ({ wasm }, options) => (await (await world(1)).run({ wasm }, options)).stdout;
const outputOf = async (files, flags, options) => output(await compile(files, { flags }), options);
const EMPTY = { 'empty.c': 'int main(void) {}' };

test(
  'the first compile reports its loading, and leaves this thread free',
  async () => {
    const events = [];
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    const files = {
      'src/main.c':
        '#include "../my include/answer.h"\n#include <stdio.h>\nint main(void) { printf("%d", answer()); }',
      'src/answer.c': '#include <answer.h>\nint answer(void) { return ANSWER; }',
      'my include/answer.h': 'int answer(void);',
    };
    const onProgress = (event) => events.push({ ...event, ticks });
    const compiled = await compile(files, {
      clangUrl,
      flags: ['-I', 'my include', '-DANSWER=42', '-lm'],
      onProgress,
    });
    clearInterval(timer);
    assert.equal(await output(compiled), '42');
    assert.equal(compiled.diagnostics, '');
    const [last, first, second, link] = events.slice(-4);
    assert.include(events[0], { phase: 'load', loaded: 0 });
    assert.include(last, { phase: 'load', loaded: events[0].total });
    assert.deepEqual([first.file, second.file, link.phase], ['src/main.c', 'src/answer.c', 'link']);
    assert.isAbove(link.ticks, first.ticks);
  },
  { timeout: 180_000 },
);

test("an error names the user's file and line", async () => {
  const failure = compile({ '我的 作业.c': '\ufeffint main(void) {\r\n  return x;\r\n}\r\n' }, { clangUrl });
  await rejects(failure, {
    code: 'compile-error',
    message: /^我的 作业\.c:2:10: error: use of undeclared identifier 'x'/,
  });
});

test('a compiler that is not where it was said to be fails with the cure', async () => {
  const compiler = createCompiler({ clangUrl: '/nowhere' });
  await rejects(compiler.compile(EMPTY), {
    code: 'startup-failed',
    message: /npm install @yowasp\/clang@.*clangUrl/,
  });
  await compiler.close();
});

inNode('only the chosen sources are compiled, and the others can be included', async () => {
  const files = {
    'one.c': '#include <stdio.h>\n#include "part.c"\nint main(void) { printf("%d", part); }',
    'part.c': 'int part = 1;',
    'two.c': 'int main(void) {}',
  };
  assert.equal(await output(await compile(files, { sources: ['one.c'] })), '1');
  await rejects(compile(files, { sources: ['three.c'] }), { code: 'invalid-argument', message: /sources/ });
});

inNode('bad arguments and link errors are refused by name', async () => {
  await rejects(compile({ 'notes.txt': '' }), { code: 'invalid-argument', message: /notes\.txt/ });
  await rejects(compile({ 'a.c': 5 }), { code: 'invalid-argument', message: /a\.c is neither/ });
  await rejects(compile(EMPTY, { flags: '-O2' }), { code: 'invalid-argument', message: /array/ });
  await rejects(compile(EMPTY, { flags: ['-I'] }), { code: 'compile-error', message: /-I needs a value/ });
  await rejects(compile({ 'a.c': 'int x;' }), { code: 'compile-error', message: /no main function/ });
  await rejects(compile({ 'a.c': 'int f(void); int main(void) { return f(); }' }), {
    message: /a\.c: undefined symbol: f/,
  });
  await rejects(compile({ 'a.c': `#include "${new URL(import.meta.url).pathname}"` }), {
    message: /file not found/,
  });
});

inNode('old code that cannot be repaired is told the cure', async () => {
  const common = { 'a.c': 'int total; int main(void) {}', 'b.c': 'int total;' };
  await rejects(compile(common, { flags: ['-fcommon'] }), { message: /total[\s\S]*note: .*`extern`/ });
  for (const use of ['int main() { MPI::Init(); }', 'using namespace MPI;']) {
    await rejects(compile({ 'a.cpp': `#include <mpi.h>\n${use}` }), { message: /note: .*C\+\+ bindings/ });
  }
});

inNode('careless old code compiles with warnings, and works', async () => {
  const compiled = await program('programs/careless.c', { flags: ['-fno-openmp'] });
  for (const warning of [
    "'usleep'; add #include <unistd.h>",
    "'main' is not 'int'",
    '#pragma omp',
    "function 'later'",
  ]) {
    assert.include(compiled.diagnostics, warning);
  }
  assert.notInclude(compiled.diagnostics, 'error');
  assert.equal(await output(compiled), '71876166 12 1.5 3 1\n');
});

inNode('a missing #include is made up for under -w and strict standards, but not under -Werror', async () => {
  const files = {
    'a.c': '#include <unistd.h>\nint main(void) { srand(42); usleep(1); printf("%d", rand()); return 0; }',
  };
  const compiled = await compile(files, { flags: ['-w', '-std=c89'] });
  assert.equal(compiled.diagnostics, '');
  assert.equal(await output(compiled), '71876166');
  await rejects(compile(files, { flags: ['-Werror'] }), { code: 'compile-error', message: /srand/ });
});

inNode("main may take the environment, and a program may reuse the C library's names", async () => {
  const source = `#include <stdio.h>
    int read(void) { int x; scanf("%d", &x); return x; }
    int random(void) { return 4; }
    int main(int argc, char **argv, char **envp) { printf("%d %d %d", read(), random(), !envp[0]); }`;
  assert.equal(await outputOf({ 'a.c': source }, [], { stdin: '12' }), '12 4 1');
});

inNode("GCC's own tuning options and the sanitizers are ignored with a warning", async () => {
  const flags = ['-ftree-vectorizer-verbose=2', '-fsanitize=address,undefined', '-Werror'];
  const { diagnostics } = await compile(EMPTY, { flags });
  assert.match(
    diagnostics,
    /^warning: -fsanitize=address,undefined .*\nwarning: -ftree-vectorizer-verbose=2 .*\n$/,
  );
  await rejects(compile(EMPTY, { flags: ['--no-such-option'] }), { message: /no-such-option/ });
});

inNode('GBK comments compile as they are, and GBK strings with -finput-charset', async () => {
  const gbk = (text) => Uint8Array.from(text.replace('你好', '\xc4\xe3\xba\xc3'), (c) => c.charCodeAt(0));
  const source = (text) => ({
    'a.c': gbk(`#include <stdio.h>\r\nint main(void) { // 你好\r\n puts("${text}"); }`),
  });
  assert.equal(await outputOf(source('hello')), 'hello\n');
  const files = { 'a.c': gbk('#include <stdio.h>\nint main(void) { puts("你好"); }') };
  assert.equal(await outputOf(files, ['-finput-charset=GBK']), '你好\n');
});

inNode('C++ has iostream and the containers, and a throw is reported', async () => {
  const { wasm } = await program('programs/library.cpp');
  const pair = await world(2);
  assert.equal((await pair.run({ wasm }, { stdin: '7' })).stdout, '7 0 2.25 1\n');
  await rejects(pair.run({ wasm }, { args: ['no luck'] }), {
    code: 'rank-failed',
    message: /std::runtime_error: no luck\n +at refuse.* \(library\.cpp:\d+\)\n +at main/,
  });
});

inNode("the user's functions with loops, and no others, can be optimised ahead", async () => {
  const source = `#include <stdio.h>
    static int zeros[1 << 20];
    __attribute__((noinline)) int flat(int x) { return x + 1; }
    __attribute__((noinline)) long long digits(long long x, double y) { int n = 0; while (x /= 10) n++; return n + y; }
    int main(int argc, char **argv) { printf("%lld %d %.2f", digits(argc * 999, argc), zeros[flat(argc)], 0.25); }`;
  const { wasm } = await compile({ 'a.c': source });
  const names = WebAssembly.Module.exports(new WebAssembly.Module(wasm)).map(({ name }) => name);
  assert.lengthOf(
    names.filter((name) => name.startsWith('__tutti_warm_')),
    1,
  );
  assert.equal(await output({ wasm }), '3 0 0.25');
});

for (const name of ['a.c', 'a.cpp']) {
  inNode(`${name} may define an MPI call, and take the address of one`, async () => {
    const source = `#include <mpi.h>
      #include <stdio.h>
      int MPI_Bcast(void *b, int n, MPI_Datatype t, int root, MPI_Comm c) { puts("own"); return PMPI_Bcast(b, n, t, root, c); }
      int main(void) {
        int (*ask)(MPI_Comm, int *) = MPI_Comm_size, size;
        MPI_Init(0, 0), ask(MPI_COMM_WORLD, &size), MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
        printf("%d", size);
        return MPI_Finalize();
      }`;
    assert.equal(await outputOf({ [name]: source }, ['-Wall', '-Werror']), 'own\n1');
  });
}

inNode('a compiler can be bounded in memory, cancelled and closed', async () => {
  const compiler = createCompiler({ memoryBytes: 64 << 20 });
  const doublings = Array.from({ length: 40 }, (_, i) => `#define A${i + 1} A${i} A${i}`).join('\n');
  const bomb = { 'a.c': `#define A0 1,\n${doublings}\nint a[] = { A40 };` };
  await rejects(compiler.compile(bomb), { code: 'compile-error', message: /out of memory/ });

  const controller = new AbortController();
  const cancelled = compiler.compile(bomb, {
    signal: controller.signal,
    onProgress: () => controller.abort(new Error('enough')),
  });
  const queued = compiler.compile(EMPTY);
  await rejects(cancelled, { message: 'enough' });
  assert.equal(await output(await queued), '');
  await compiler.close();
  await rejects(compiler.compile(EMPTY), { message: /closed/ });
});

inNode('only programs of a known format run, and only with the imports that exist', async () => {
  const { wasm } = await compile(EMPTY);
  const later = wasm.slice();
  later[Buffer.from(wasm).lastIndexOf('"format":2') + 9] = '9'.charCodeAt(0);
  await rejects(output({ wasm: later }), { code: 'invalid-argument', message: /format 9.*update/ });
  await rejects(output({ wasm: wasm.slice(0, 8) }), {
    code: 'invalid-argument',
    message: /not a program linked by Tutti/,
  });
  await rejects(output({ wasm: new Uint8Array(3) }), { code: 'invalid-argument', message: /not valid wasm/ });
  const source =
    '__attribute__((import_module("mpi"), import_name("allocate"))) int f(void); int main(void) { return f(); }';
  await rejects(outputOf({ 'a.c': source }), { code: 'invalid-argument', message: /imports mpi\.allocate/ });
});

inNode('a build finds neither the memory nor the state that earlier ones left', async () => {
  // Enough for one of these builds at a time, and not for all of them.
  const compiler = createCompiler({ memoryBytes: 48 << 20 });
  const good = { 'a.c': '#include <mpi.h>\nint main(void) { return MPI_Init(0, 0) + __COUNTER__; }' };
  const first = await compiler.compile(good);
  const failures = [
    [
      { 'a.c': '#define MPI_Init x\nint main(void) { return __COUNTER__ + y; }' },
      /undeclared identifier 'y'/,
    ],
    [{ 'a.c': 'int f(void); int main(void) { return f(); }' }, /undefined symbol: f/],
    [{ 'a.c': '#pragma clang __debug crash' }, /crashed/],
  ];
  for (const [files, message] of failures) {
    await rejects(compiler.compile(files), { code: 'compile-error', message });
    assert.deepEqual(await compiler.compile(good), first);
  }
  await compiler.close();
});
