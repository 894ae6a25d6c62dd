/** Finds the test cases in `data/`, and the YAML files that configure them and their groups. */
import { Field, mistake } from './field.ts';
import { byParts, foldersOf } from './names.ts';
import type { Package } from './package.ts';

/** The format's cases that test a problem's validators, and not submissions. */
const FOR_VALIDATORS = /^((in)?valid_(in|out)puts?|bad)\//;
const CASE_FILE = /^((?:sample|secret)\/.*)\.(?:in|ans)$/;
const GROUP_FILE = /(^|\/)test_group\.yaml$/;
const FILES_FOLDER = /^(.*?)\.files\//;

/** A case has these from the nearest file that gives them. */
const INHERITED = [
  ...['args', 'output_validator_args', 'full_feedback'],
  ...['input_validator_args', 'input_visualizer_args', 'output_visualizer_args'],
];

export const SCORING_KEYS = {
  legacy: ['accept_score', 'reject_score', 'range'],
  /** The drafts of 2025-09 had a map, `scoring`, for the other three. */
  current: ['max_score', 'score_aggregation', 'require_pass', 'scoring'],
};

export const STATIC_KEYS = ['static_validation_score', 'static_validator_args'];

/** The file that configures a group, in each version of the format, and its keys. */
const GROUP_FILES = {
  'testdata.yaml': [
    ...['on_reject', 'grading', 'grader_flags', 'input_validator_flags', 'output_validator_flags'],
    ...[...SCORING_KEYS.legacy, 'scoring', ...INHERITED],
  ],
  'test_group.yaml': [...SCORING_KEYS.current, ...STATIC_KEYS, ...INHERITED],
};
const CASE_KEYS = [...INHERITED, 'hint', 'description'];

/** Cases and groups go by their paths from `data/`, with no ending. The empty name is `data/` itself. */
export class TestData {
  readonly #folder: Package;
  /** By the file's path from `data/`. */
  readonly #configurations = new Map<string, Field>();
  readonly #files = new Map<string, string[]>();
  /** Samples first, then by name. */
  readonly cases: string[];

  constructor(folder: Package) {
    this.#folder = folder;
    const paths = folder.within('data').filter((path) => !FOR_VALIDATORS.test(path));
    const loose = paths.filter((path) => !FILES_FOLDER.test(path));
    // A misspelt folder would leave its cases out, and pass wrong submissions.
    const stray = loose.find((path) => /\.(in|ans)$/i.test(path) && !CASE_FILE.test(path));
    if (stray) {
      const where = 'Cases are .in and .ans files in data/sample or data/secret';
      throw mistake(`data/${stray}`, `it would never run. ${where}`);
    }
    const cases = new Set(loose.flatMap((path) => CASE_FILE.exec(path)?.[1] ?? []));
    if (cases.size === 0)
      throw mistake('data', 'there are no .in and .ans files in data/sample or data/secret');
    this.cases = [...cases].sort(byParts);
    for (const path of paths) folder.sinceFormat2(() => this.#add(path, cases));
  }

  #add(path: string, cases: Set<string>): void {
    const [prefix, owner] = FILES_FOLDER.exec(path) ?? [];
    if (prefix && owner !== undefined) {
      if (!cases.has(owner))
        throw mistake(`data/${prefix}`, `it belongs to no case: there is no ${owner}.in`);
      if (!this.#files.has(owner)) this.#files.set(owner, []);
      this.#files.get(owner)?.push(path.slice(prefix.length));
    } else if (/\.ya?ml$/i.test(path)) {
      const name = `data/${path}`;
      const groupKeys = Object.entries(GROUP_FILES).find(([file]) => name.endsWith(`/${file}`))?.[1];
      if (!groupKeys && !cases.has(path.replace(/\.yaml$/, ''))) {
        const cure = `A group's file is test_group.yaml or testdata.yaml, and that of 1.in is 1.yaml`;
        throw mistake(name, `it would never be read. ${cure}`);
      }
      const text = this.#folder.text(name);
      const file = Field.parse(name, groupKeys ? this.#folder.withConstants(text) : text);
      // Once it is known to be a map it is kept, since format 1 reads the file whatever other keys it has.
      file.entries();
      this.#configurations.set(path, file);
      file.keys(...(groupKeys ?? CASE_KEYS));
      for (const key of ['max_score', 'score_aggregation', 'static_validation_score', ...SCORING_KEYS.legacy])
        file.get(key).filled('a value');
    }
  }

  /** The paths in a case's `.files` folder. */
  filesOf(name: string): string[] {
    return this.#files.get(name) ?? [];
  }

  /** A group's own files, or the one of this name. */
  ofGroup(group: string, files = Object.keys(GROUP_FILES)): Field[] {
    return files.flatMap((file) => this.#configurations.get(group ? `${group}/${file}` : file) ?? []);
  }

  /** The groups whose own `test_group.yaml` has one of these keys, even those with no cases. */
  groupsWith(...keys: string[]): { name: string; file: Field }[] {
    return [...this.#configurations]
      .filter(([path, file]) => GROUP_FILE.test(path) && firstOf([file], ...keys))
      .map(([path, file]) => ({ name: path.replace(GROUP_FILE, ''), file }));
  }

  /** The first of these keys in a case's own file, or else in that of the nearest group that has one. */
  ofCase(name: string, ...keys: string[]): Field | undefined {
    const own = this.#configurations.get(`${name}.yaml`) ?? [];
    const groups = foldersOf(name).reverse();
    return firstOf([own, ...groups.map((group) => this.ofGroup(group))].flat(), ...keys);
  }
}

/** The value of one of `keys` in the first of `files` that has one. */
export const firstOf = (files: Field[], ...keys: string[]): Field | undefined =>
  files.flatMap((file) => keys.map((key) => file.get(key))).find(({ present }) => present);
