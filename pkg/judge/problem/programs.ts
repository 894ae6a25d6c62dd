/** The code in a problem: its harness, its validators and grader, and the files that join each submission. */
import { resolvePath } from '../../guest/files/system.ts';
import type { TextFiles } from '../types.ts';
import { type Field, mistake } from './field.ts';
import { codeOf, isLanguageCode, LANGUAGE_CODES, type LanguageCode } from './languages.ts';
import type { Metadata } from './metadata.ts';
import { isHeader, isScript, isSource, startModuleOf } from './names.ts';
import type { Package } from './package.ts';

/** By their paths from the harness's folder. */
export interface Harness {
  /** What a C submission may include. */
  headers: TextFiles;
  c: TextFiles;
  js: TextFiles;
  /** Of all these files, in the problem. */
  paths: string[];
}

/** A program of the problem's that judges: an output validator, a static validator or a grader. */
export interface Validator {
  /** Its file or folder in the problem. */
  path: string;
  files: TextFiles;
  /** The module that starts it, if it is JavaScript. */
  entry: string | undefined;
}

/** Each of `places` is a folder, or a file, which brings the headers beside it. */
export function readHarness(folder: Package, places: Field[]): Harness | undefined {
  if (places.length === 0 && folder.within('harness').length > 0)
    throw mistake('mpi.yaml', 'harness is missing, so harness/ would not be used. Add "harness: harness"');
  const found = places.flatMap((place) => {
    const path = resolvePath('/', place.text() ?? '').slice(1);
    const root = folder.has(path) ? path.slice(0, path.lastIndexOf('/') + 1) : `${path}/`;
    const beside = (name: string) => isHeader(name) && !name.includes('/', root.length);
    const names = folder.names.filter(
      (name) => name.startsWith(root) && (!folder.has(path) || name === path || beside(name)),
    );
    if (!names.some((name) => isSource(name) || isScript(name) || name === path)) {
      place.refuse(`is ${JSON.stringify(path)}, where the problem has no C, C++ or JavaScript file`);
    }
    return names
      .filter((name) => isHeader(name) || isSource(name) || isScript(name))
      .map((name) => [name, name.slice(root.length)] as const);
  });
  const only = (wanted: (name: string) => boolean) =>
    Object.fromEntries(
      found.filter(([name]) => wanted(name)).map(([name, short]) => [short, folder.text(name)]),
    );
  const js = only(isScript);
  if (Object.keys(js).length > 0 && !startModuleOf(js, 'harness')) {
    places[0]?.refuse('has several JavaScript files, so one of them must be harness.js');
  }
  if (places.length === 0) return undefined;
  return { headers: only(isHeader), c: only(isSource), js, paths: found.map(([name]) => name) };
}

/** A program is one file or one folder. Gives the paths of its files, by their names within it. */
export function filesOfProgram(folder: Package, path: string): [name: string, path: string][] {
  if (folder.has(path)) return [[path.slice(path.lastIndexOf('/') + 1), path]];
  return folder.within(path).map((name) => [name, `${path}/${name}`]);
}

/** The files and folders directly in a folder. */
export const programsIn = (folder: Package, path: string): string[] => [
  ...new Set(folder.within(path).map((name) => `${path}/${name.split('/')[0]}`)),
];

const SHELL = 'a shell script';
const OTHER_LANGUAGES = new Map([
  ['py', 'Python'],
  ['java', 'Java'],
  ['kt', 'Kotlin'],
  ['rs', 'Rust'],
  ['sh', SHELL],
]);

function inAnotherLanguage(path: string, language: string | undefined): Error {
  const what = `it is in another language${language ? ` (${language})` : ''}`;
  return mistake(path, `${what}. A validator or grader must be C, C++ or JavaScript, with no run script`);
}

export function readValidator(folder: Package, path: string): Validator {
  const found = filesOfProgram(folder, path);
  const names = found.map(([name]) => name);
  const code = codeOf(names);
  if (names.includes('run')) throw inAnotherLanguage(`${path}/run`, SHELL);
  if (!code) {
    const languageOf = (name: string) => OTHER_LANGUAGES.get(name.split('.').at(-1) ?? '');
    const [name = '', at = path] = found.find(([name]) => languageOf(name)) ?? [];
    throw inAnotherLanguage(at, languageOf(name));
  }
  const belongs = (name: string) =>
    code === 'javascript' ? isScript(name) : isSource(name) || isHeader(name);
  const files = Object.fromEntries(
    found
      .filter(([name]) => belongs(name))
      .map(([name, at]) => [name, folder.withConstants(folder.text(at))]),
  );
  const entry = code === 'javascript' ? startModuleOf(files, 'main') : undefined;
  if (code === 'javascript' && !entry)
    throw mistake(path, 'it has several JavaScript files, so one of them must be main.js');
  return { path, files, entry };
}

/** Headers beside a program of one file are no programs of their own. */
function legacyPrograms(folder: Package, path: string): string[] {
  const paths = programsIn(folder, path);
  return paths.some(isHeader) ? [path] : paths;
}

/** `grading` is the key that asks for it. */
export function readGrader(folder: Package, grading: Field): Validator {
  const [path, ...others] = legacyPrograms(folder, 'graders');
  if (!path) return grading.refuse('is "custom", and there is no program in graders/');
  if (others.length > 0) throw mistake('graders', 'it has several programs, and a problem has one grader');
  return readValidator(folder, path);
}

/** The legacy format may have several, and each must accept an output. */
export function readValidators(folder: Package, { validation, validatorLimits }: Metadata): Validator[] {
  const paths = [
    ...legacyPrograms(folder, 'output_validators'),
    ...(folder.within('output_validator').length > 0 ? ['output_validator'] : []),
  ];
  const field = folder.metadata.get(validation.length > 0 ? 'validation' : 'type');
  if (paths.length > 0 && validation.includes('default'))
    field.refuse(`is "default", so ${paths[0]} would not be used. Write "validation: custom"`);
  if (paths.length === 0 && (validation.includes('custom') || validatorLimits.passes > 1))
    field.refuse(
      `is ${JSON.stringify(field.words().join(' '))}, and there is no program in output_validator/`,
    );
  return paths.map((path) => readValidator(folder, path));
}

/** For each language, the files of `include/`. They take the place of a submission's own of the same names. */
export function readIncluded(folder: Package): Record<LanguageCode, TextFiles> {
  for (const path of programsIn(folder, 'include')) {
    const code = path.slice('include/'.length);
    if (code !== 'default' && !isLanguageCode(code)) {
      const folders = [...LANGUAGE_CODES, 'default'].map((name) => `include/${name}/`).join(', ');
      throw mistake(path, `it would never be included. Such files go in one of ${folders}`);
    }
  }
  const filesFor = (code: string): TextFiles => {
    const path = folder.within(`include/${code}`).length > 0 ? `include/${code}` : 'include/default';
    return Object.fromEntries(
      filesOfProgram(folder, path).map(([name, at]) => [name, folder.withConstants(folder.text(at))]),
    );
  };
  return { c: filesFor('c'), cpp: filesFor('cpp'), javascript: filesFor('javascript') };
}
