/** The problems that the server offers. They are read once, and what a student may have of each is set apart then. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { TuttiError } from '../../error.ts';
import { readProblem } from '../../judge/problem/index.ts';
import { Package } from '../../judge/problem/package.ts';
import { publicPartOf } from '../../judge/problem/public.ts';
import { readProblemFiles } from '../judge/disk.ts';
import { byName } from '../judge/entry.ts';
import type { LoadedProblem } from '../judge/process.ts';

/** Of the JSON that the routes give. Raise it when a key changes its meaning. */
const FORMAT = 1;

export interface Offer {
  /** That of its folder. */
  name: string;
  /** It holds the secret cases, and goes only to the judge. */
  loaded: LoadedProblem;
  /** What students get, as JSON. */
  json: string;
}

export interface Course {
  offers: Map<string, Offer>;
  /** The list that students get, as JSON. */
  json: string;
}

const isProblem = (folder: string) =>
  ['problem.yaml', 'mpi.yaml'].some((name) => existsSync(join(folder, name)));

function problemFolders(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new TuttiError('invalid-argument', `there is no folder ${folder}`);
  if (isProblem(folder)) return [folder];
  const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  const paths = names.sort(byName).map((name) => join(folder, name));
  const found = paths.filter(isProblem);
  if (found.length === 0)
    throw new TuttiError('invalid-argument', `neither ${folder} nor a folder in it has a problem.yaml`);
  for (const path of paths) {
    if (!found.includes(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory())
      console.error(`note: ${path} has no problem.yaml, and is left out`);
  }
  return found;
}

/** Bytes go as `{ base64 }`. */
function toJson(value: object): string {
  // By the time that it reaches a replacer, a Buffer has become a list of numbers.
  return JSON.stringify({ format: FORMAT, ...value }, function (this: Record<string, unknown>, key, plain) {
    const given = this[key];
    return given instanceof Uint8Array ? { base64: Buffer.from(given).toString('base64') } : plain;
  });
}

/** The statement's PDF, and the pictures that it names. Its folder may hold a solution too. */
function statementFiles(folder: string, statement: string): Record<string, Uint8Array> {
  const isPublic = (name: string) =>
    /^problem(\.[a-z]{2}(-[A-Z]{2})?)?\.pdf$/.test(name) ||
    (/\.(png|jpe?g|svg)$/i.test(name) && [`(${name}`, `(./${name}`].some((link) => statement.includes(link)));
  const places = ['statement', 'problem_statement'].map((name) => join(folder, name)).filter(existsSync);
  return Object.fromEntries(
    places.flatMap((place) =>
      readdirSync(place)
        .filter(isPublic)
        .map((name) => [name, readFileSync(join(place, name))]),
    ),
  );
}

function readOffer(folder: string) {
  const name = basename(resolve(folder));
  const files = readProblemFiles(folder);
  try {
    const parsed = new Package(files);
    const problem = readProblem(parsed);
    for (const warning of problem.warnings) console.error(`warning: ${folder}: ${warning}`);
    const { summary, files: samples } = publicPartOf(parsed, problem);
    return {
      name,
      summary,
      loaded: { files, problem },
      json: toJson({
        name,
        ...summary,
        statementFiles: statementFiles(folder, summary.statement),
        package: samples,
      }),
    };
  } catch (error) {
    throw error instanceof TuttiError ? new TuttiError(error.code, `${folder}: ${error.message}`) : error;
  }
}

/** `folder` is a problem, or holds a folder for each. */
export function readCourse(folder: string): Course {
  const offers = problemFolders(folder).map(readOffer);
  const problems = offers.map(({ name, summary: { title, statement, statementFormat, maxScore } }) => ({
    name,
    title,
    statement,
    statementFormat,
    maxScore,
  }));
  return { offers: new Map(offers.map((offer) => [offer.name, offer])), json: toJson({ problems }) };
}
