/** The reader's code: the names that it may use, how it joins the program, and what is wrong with it. */
import { parse } from 'acorn';
import { TuttiError } from 'tutti-mpi';
import explore from '../../programs/datatypes.js?raw';

/** The names of MPI and C for each expression over `mpi.types`, with the sizes that they have in Tutti's C. */
const ALIASES = {
  char: 'MPI_CHAR MPI_CHARACTER',
  byte: 'MPI_BYTE MPI_PACKED',
  bool: 'MPI_C_BOOL MPI_CXX_BOOL',
  i8: 'MPI_SIGNED_CHAR MPI_INT8_T',
  u8: 'MPI_UNSIGNED_CHAR MPI_UINT8_T',
  i16: 'MPI_SHORT MPI_INT16_T short',
  u16: 'MPI_UNSIGNED_SHORT MPI_UINT16_T',
  i32: 'MPI_INT MPI_INT32_T MPI_INTEGER MPI_LOGICAL MPI_WCHAR int',
  u32: 'MPI_UNSIGNED MPI_UINT32_T unsigned',
  i64: 'MPI_LONG MPI_LONG_LONG MPI_LONG_LONG_INT MPI_INT64_T MPI_AINT MPI_COUNT MPI_OFFSET long',
  u64: 'MPI_UNSIGNED_LONG MPI_UNSIGNED_LONG_LONG MPI_UINT64_T size_t',
  f32: 'MPI_FLOAT MPI_REAL float',
  f64: 'MPI_DOUBLE MPI_DOUBLE_PRECISION MPI_REAL8 double',
  'f32[2]': 'MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX MPI_COMPLEX',
  'f64[2]': 'MPI_C_DOUBLE_COMPLEX MPI_DOUBLE_COMPLEX',
  'pair(i16)': 'MPI_SHORT_INT',
  'pair(i32)': 'MPI_2INT',
  'pair(i64)': 'MPI_LONG_INT',
  'pair(f32)': 'MPI_FLOAT_INT',
  'pair(f64)': 'MPI_DOUBLE_INT',
  "'c'": 'MPI_ORDER_C',
  "'fortran'": 'MPI_ORDER_FORTRAN',
  "'block'": 'MPI_DISTRIBUTE_BLOCK',
  "'cyclic'": 'MPI_DISTRIBUTE_CYCLIC',
  "'none'": 'MPI_DISTRIBUTE_NONE',
  0: 'MPI_DISTRIBUTE_DFLT_DARG',
  '(type) => type.extent': 'sizeof',
};

const aliases = Object.entries(ALIASES).flatMap(([value, names]) =>
  names.split(' ').map((name) => ({ name, value })),
);

/** How to write here what a C program calls `MPI_Type_NAME` or `MPI_Type_create_NAME`. */
const FORMS = new Map([
  ['contiguous', 'contiguous(count, oldtype)'],
  ['vector', 'vector(count, blocklength, stride, oldtype)'],
  ['hvector', 'hvector(count, blocklength, stride, oldtype)'],
  ['indexed', 'indexed([blocklengths], [displacements], oldtype)'],
  ['hindexed', 'hindexed([blocklengths], [displacements], oldtype)'],
  ['indexed_block', 'indexedBlock(blocklength, [displacements], oldtype)'],
  ['hindexed_block', 'hindexedBlock(blocklength, [displacements], oldtype)'],
  ['struct', 'struct([blocklengths], [displacements], [types])'],
  ['subarray', 'subarray({ sizes, subsizes, starts, order }, oldtype)'],
  ['darray', 'darray({ size, rank, gsizes, distribs, dargs, psizes, order }, oldtype)'],
  ['resized', 'resized(oldtype, lb, extent)'],
  ['dup', 'dup(oldtype)'],
]);

const DECLARATIONS: [inC: RegExp, advice: string][] = [
  [/\bstruct(\s+\w+)?\s*(\{|$)/, 'Write a struct as: const type = record({ name: char[50], mass: double });'],
  [
    /^\s*(const\s+)?(int|MPI_Aint|MPI_Datatype|#define)\s+\w/,
    'Declare values as: const n = 4, lengths = [1, 2];',
  ],
];

/** A fault in what the reader wrote. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(line ? `Line ${line}: ${message}` : message);
  }
}

/** What a line that is written in C should be instead. */
function findC(source: string): Mistake | undefined {
  const lines = source.split('\n').map((line) => line.replace(/\/\/.*/, ''));
  for (const [index, line] of lines.entries()) {
    const form = FORMS.get(line.match(/\bMPI_Type_(?:create_)?(\w+)\s*\(/i)?.[1]?.toLowerCase() ?? '');
    if (form)
      return new Mistake(`This box takes JavaScript. Write that call as: const type = ${form};`, index + 1);
  }
  for (const [pattern, advice] of DECLARATIONS) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return new Mistake(`This box takes JavaScript. ${advice}`, index + 1);
  }
  return undefined;
}

/** The text of the program that explores `source`. The reader's lines are its first, so they keep their numbers. */
export async function programOf(source: string): Promise<string> {
  try {
    // A browser says that a module has a syntax error, but not where.
    parse(`'use strict';${source}`, { ecmaVersion: 'latest' });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc: { line: number } };
    throw findC(source) ?? new Mistake(message.replace(/ \(\d+:\d+\)$/, ''), loc.line);
  }
  const { default: api } = await import('virtual:api/js');
  const own = api.types.map(({ label }) => label);
  const all = [...own, ...aliases.map(({ name }) => name)];
  // The outer `array` and `type` stand in for those that the reader leaves out.
  return `function declare(size, { ${all} }, array, type) { { ${source}
return { array, type }; } }
const predefined = ({ ${own} }) => ({ ${own}, ${aliases.map(({ name, value }) => `${name}: ${value}`)} });
${explore}`;
}

/** The failure of that program, with no line but the reader's own. */
export function mistakeIn(source: string, error: unknown): unknown {
  if (!(error instanceof TuttiError)) return error;
  if (error.code === 'timeout') return new Mistake('The code did not finish. Does a loop go on for ever?');
  if (!error.report) return error;
  const { summary, labels } = error.report;
  const line = labels[0]?.line ?? Infinity;
  if (line > source.split('\n').length) return new Mistake(summary.replace(/^TypeError: /, ''));
  if (/must be an array.*, but is \d+\.$/.test(summary))
    return new Mistake(`${summary} Leave out the count that C puts before the lists.`, line);
  return (summary.startsWith('ReferenceError') && findC(source)) || new Mistake(summary, line);
}
