/** The C and C++ programs among a folder's files, for a tool in which the student chooses one. */
import type { TextFiles } from '../types.ts';
import { cheapest, depthOf, isMakefile, leftoverWords } from './names.ts';
import { describedPrograms, MAX_PROGRAMS } from './plan.ts';
import { Sources } from './sources.ts';

export interface FoundProgram {
  /** The source that defines `main`. */
  main: string;
  /** What to compile, `main` among them. */
  sources: string[];
  /** Those among them that end in `.c`, and that the build file gives to a C++ compiler. */
  asCpp: string[];
  /** Macros, the language's standard and folders of headers. */
  flags: string[];
  /** The Makefile or CMakeLists.txt that says so, if one does. */
  buildFile?: string;
}

/**
 * One for each source that has a `main`, up to 64, the likeliest first: one that uses MPI, is in a build file, and is
 * not named like a backup. Without a build file, a program has the sources that define what it uses.
 */
export function findPrograms(files: TextFiles): FoundProgram[] {
  const sources = new Sources(files);
  const described = describedPrograms(files, sources, false, []);
  const mains = sources.all.filter((source) => sources.hasMain(source)).slice(0, MAX_PROGRAMS);
  const programs = mains.map((main): FoundProgram => {
    const [target] = cheapest(
      described.filter((each) => each.sources.includes(main)),
      ({ buildFile }) => depthOf(buildFile),
      ({ buildFile }) => !isMakefile(buildFile),
      ({ isDefault }) => !isDefault,
    );
    if (!target) return { main, sources: sources.neededBy(main), asCpp: [], flags: sources.headerFlags };
    const asCpp = target.asCpp.filter((source) => source.endsWith('.c'));
    const flags = [...target.flags, ...sources.headerFlags];
    return { main, sources: target.sources, asCpp, flags, buildFile: target.buildFile };
  });
  const likeliest = cheapest(
    programs,
    (program) => !sources.usesMpi(program.sources),
    ({ buildFile }) => !buildFile,
    ({ main }) => leftoverWords(main),
  );
  return [...new Set([...likeliest, ...programs])];
}
