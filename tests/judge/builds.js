// Which of a submission's sources are compiled, and with which of its options.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findPrograms } from 'tutti-mpi/judge';
import { folderWith } from '../harness/command.js';
import { inFolder } from './archives.js';
import { mark, problemOf } from './support.js';

const check = (name, body) => test(name, { timeout: 120_000 }, body);
const SAMPLES = { 1: ['', '42'] };
const problem = problemOf('ranks: 1', SAMPLES);

const program = (value, head = '') => `#include <mpi.h>\n#include <stdio.h>\n${head}
  int main(void) { MPI_Init(0, 0); printf("%d", ${value}); MPI_Finalize(); }`;
/** It prints 42 only with `-DFACTOR=2` and src/part.c. The rest would do instead, if nothing said which to take. */
const PROJECT = {
  'src/main.c': program('FACTOR * part()', '#include <part.h>\n#ifndef FACTOR\n#define FACTOR 1\n#endif'),
  'src/part.c': 'int part(void) { return 21; }',
  'include/part.h': 'int part(void);',
  'other/second.c': program(0),
  'other/part.c': 'int part(void) { return 0; }',
};

async function accepted(files, notes, on = problem) {
  const judgement = await mark(on, files);
  assert.equal(judgement.verdict, 'AC', `${judgement.message} ${judgement.notes}`);
  if (notes) assert.match(judgement.notes?.join('\n') ?? '', notes);
  return judgement;
}

const MAKEFILES = {
  'one command':
    'all:\n\tmpicc -Wall -Werror -O3 -march=native -D FACTOR=2 -I include src/*.c -lm -lSDL2 -o app',
  'patterns and functions': `CC := mpicc # the compiler
SOURCES = $(wildcard src/*.c)
OBJECTS = $(patsubst src/%.c,obj/%.o,$(SOURCES))
CFLAGS ?= -Iinclude \\
    -std=c99
ifeq ($(shell uname),Darwin)
CFLAGS += -DFACTOR=3
else ifndef DEBUG
CFLAGS += -DFACTOR=2
else
CFLAGS += -DFACTOR=4
endif
.PHONY: clean
app: $(OBJECTS) | obj
\t@echo mpicc other/second.c
\t$(CC) -o $@ $^
obj/%.o: src/%.c include/part.h
\t@mkdir -p $(@D) && $(CC) $(CFLAGS) -c $< -o $@ 2> errors.c
second: other/second.c
\t$(CC) $<
-include $(OBJECTS:.o=.d)`,
  'built-in rules': 'CC=mpicc\r\nCPPFLAGS=-DFACTOR=2\r\nsrc/main: src/main.o src/part.o\r\n',
  'a library and a suffix rule': `help:
    echo make app
app: FLAGS += "-DFACTOR=(1 + 1)"
app: src/main.o libpart.a ; \${CC} $< -L. -lpart -o app
libpart.a: $(subst .c,.o,$(filter-out %main.c,$(shell find src -name '*.c')))
    $(AR) rcs $@ $^
.c.o:
    $(CC) $(FLAGS) -c $*.c -o $@`,
};

for (const [name, Makefile] of Object.entries(MAKEFILES)) {
  check(`a Makefile with ${name} gives the sources and the options`, () =>
    accepted(inFolder('my work', { ...PROJECT, Makefile }), /Makefile says, and left out .*other\/part\.c/),
  );
}

check('a CMakeLists.txt gives them too, and what CMake left in build/ counts for nothing', () =>
  accepted({
    ...PROJECT,
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.10)
      project(app C) # add_executable(second other/second.c)
      find_package(MPI REQUIRED)
      option(SLOW "A flag (off)" OFF)
      if(MPI_FOUND AND NOT SLOW)
        set(CMAKE_C_FLAGS "\${CMAKE_C_FLAGS} -DHALF=1")
      else()
        add_definitions(-DHALF=7)
      endif()
      add_subdirectory(src)
      ADD_EXECUTABLE(\${PROJECT_NAME} \${CMAKE_SOURCE_DIR}/src/main.c include/part.h)
      target_compile_definitions(app PRIVATE FACTOR=2*HALF)
      target_link_libraries(app PRIVATE part MPI::MPI_C)`,
    'src/CMakeLists.txt': `file(GLOB ALL *.c)
      list(REMOVE_ITEM ALL \${CMAKE_CURRENT_SOURCE_DIR}/main.c)
      add_library(part STATIC \${ALL})
      target_include_directories(part PUBLIC ../include)`,
    'build/Makefile': 'all:\n\tmpicc ../other/second.c',
    'build/CMakeFiles/3.22/CompilerIdC/CMakeCCompilerId.c': program(0).padEnd(200_000),
  }),
);

check('a .c file that a Makefile gives to mpicxx is C++', () =>
  accepted({ 'a.c': program('*new int(42)'), makefile: 'a: a.c\n\tmpicxx a.c' }),
);

check("the problem's options win over the student's", () =>
  accepted(
    { 'a.c': program('N'), Makefile: 'a:\n\tmpicc -DN=1 -UN a.c' },
    undefined,
    problemOf('ranks: 1\nflags: -D N=42', SAMPLES),
  ),
);

check(
  'nothing in a Makefile is run, and one that cannot be used leaves the sources to be judged',
  async () => {
    const trace = join(folderWith(), 'ran');
    const doubling = Array.from({ length: 40 }, (_, n) => `V${n + 1} = $(V${n})$(V${n})`).join('\n');
    const unusable = [
      [
        `X := $(shell touch '${trace}')\nY != touch '${trace}'\nall:\n\t+touch '${trace}'`,
        /finds no program/,
      ],
      ['A = $(A)\nall: $(A)', /refers to itself/],
      ['a\0l\0l\0:\0', /UTF-16/],
      ['include Makefile', /refers to itself/],
      [`V0 = x\n${doubling}\nall: $(V40)`, /expands to too much/],
      ['all:\n\tmpicc a.c lost.c', /Makefile was not used, because the submission lacks lost\.c/],
      ['all:\n\tmpicc -Dprintf=3 a.c', /compiled together, because what Makefile says did not compile/],
    ];
    for (const [Makefile, note] of unusable) await accepted({ 'a.c': program(42), Makefile }, note);
    assert.ok(!existsSync(trace));
  },
);

check('without a build file, leftovers are left out and named', async () => {
  const { 'src/part.c': part, 'include/part.h': header } = PROJECT;
  const main = program('2 * part()', '#include "part.h"');
  await accepted(
    {
      'life.c': main,
      'life_old.c': program(0),
      'plain.c': '/* MPI_Init */ int main(void) {}',
      'lib/part.c': part,
      'lib/part.h': header,
      'lib/part - Copy.c': 'int part(void) { return 0; }',
    },
    /^compiled lib\/part\.c and life\.c, .* left out lib\/part - Copy\.c, life_old\.c and plain\.c$/,
  );
  await accepted(
    { 'a.c': program('2 * part()', '#include "part.c"'), 'part.c': part, 'b.c': 'notes' },
    /out b\.c$/,
  );
  await accepted({ 'a.c.txt': program(42) }, /^took a\.c\.txt as a\.c$/);
  await accepted({ 'a.c': program(42), 'b.c.txt': program(0) }, /^left out b\.c\.txt$/);
  await accepted({ 'build/a.c': program(42) }, /^$/);
});

check('where two programs are as likely, the message names both', async () => {
  const files = { 'rows.c': program(42), 'blocks.c': program(41) };
  const Makefile = 'all: rows blocks\n%: %.c\n\tmpicc $< -o $@';
  for (const [more, names] of [
    [{}, /blocks\.c and rows\.c each have a main/],
    [{ Makefile }, /rows \(rows\.c\) and blocks \(blocks\.c\), in Makefile/],
  ]) {
    const { verdict, message } = await mark(problem, { ...files, ...more });
    assert.equal(verdict, 'CE');
    assert.match(message, /^it is unclear which program to mark/);
    assert.match(message, names);
  }
});

check('an error in the program is reported, and a leftover never takes its place', async () => {
  const { verdict, message, notes } = await mark(problem, { 'a.c': program('x'), 'a_old.c': program(42) });
  assert.equal(verdict, 'CE');
  assert.match(message, /^a\.c:4:\d+: error: use of undeclared identifier 'x'/);
  assert.match(notes[0], /left out a_old\.c/);
});

check("beside a harness, the student's own driver is left out", () => {
  const harness = { 'h/main.c': program('2 * part()', 'int part(void);') };
  const files = { 'part.c': PROJECT['src/part.c'], 'driver.c': program(0) };
  return accepted(files, /left out driver\.c/, problemOf('ranks: 1\nharness: h', SAMPLES, harness));
});

check("the compiler's warnings come with the verdict, unless the problem turns them off", async () => {
  const files = { 'a.c': program(42).replace('MPI_Init', 'int spare; MPI_Init') };
  assert.match((await accepted(files)).warnings, /^a\.c:4:\d+: warning: unused variable 'spare'/);
  assert.equal(
    (await accepted(files, /^$/, problemOf('ranks: 1\nflags: -Werror', SAMPLES))).warnings,
    undefined,
  );
});

check('JavaScript starts at main.js in any folder, or at the module that imports the others', async () => {
  const main = "import { n } from './lib.js'; export default () => console.log(n);";
  const lib = 'export const n = 42;';
  await accepted(inFolder('work', { 'main.js': main, 'lib.js': lib }), /^$/);
  await accepted({ 'life.js': main, 'lib.js': lib, 'life_old.js': '' }, /^started at life\.js$/);
});

check('findPrograms gives each program of a folder, the likeliest first', () => {
  const files = { 'a-serial.c': 'int main(void) {}', ...PROJECT };
  const headers = ['-idirafter./include/'];
  assert.deepEqual(findPrograms(files), [
    { main: 'src/main.c', sources: ['src/main.c', 'src/part.c'], asCpp: [], flags: headers },
    { main: 'other/second.c', sources: ['other/second.c'], asCpp: [], flags: headers },
    { main: 'a-serial.c', sources: ['a-serial.c'], asCpp: [], flags: headers },
  ]);
  const Makefile = 'second:\n\tmpicxx -DN=1 -O3 -o second other/second.c other/part.c\n';
  const sources = ['other/second.c', 'other/part.c'];
  assert.deepEqual(findPrograms({ ...files, Makefile })[0], {
    main: 'other/second.c',
    sources,
    asCpp: sources,
    flags: ['-DN=1', ...headers],
    buildFile: 'Makefile',
  });
});
