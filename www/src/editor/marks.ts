/** Finds the lines of the program that an error is about. */
import { type Report, TuttiError } from 'tutti-mpi';

export interface Mark {
  /** Its path in the project. */
  file: string;
  line: number;
  column?: number;
  severity: 'error' | 'warning';
  message: string;
}

/** Python's folder is /job, the compiler's is the root, and JavaScript's names are escaped. */
const inProject = (name: string) =>
  name
    .replace(/^(\/job\/|(\.?\/)+)/, '')
    .replace(/(%[0-9A-F]{2})+/g, (escaped) => new URLSearchParams(`_=${escaped}`).get('_') ?? escaped);

/** From diagnostics as clang prints them: those about the file `only`, or else all. */
export function compilerMarks(diagnostics: string, only?: string): Mark[] {
  return [...diagnostics.matchAll(/^([^:\n]+):(\d+):(\d+): (?:fatal )?(error|warning): (.*)/gm)]
    .map(([, name = '', line, column, severity, message = '']) => ({
      file: inProject(name),
      line: Number(line),
      column: Number(column),
      severity: severity as Mark['severity'],
      message,
    }))
    .filter(({ file }) => only === undefined || file === only);
}

/** One mark for each line that a report names, however many ranks were there. */
export function reportMarks({ summary, labels }: Report, severity: Mark['severity']): Mark[] {
  const marks = new Map<string, Mark>();
  for (const { file, line } of labels) {
    if (!file || !line) continue;
    const parts = labels
      .filter((label) => label.file === file && label.line === line)
      .map(({ rank, text }) => `rank ${rank} ${text}`);
    const message = [summary, ...parts.slice(0, 4), ...(parts.length > 4 ? ['…'] : [])].join('\n');
    marks.set(`${file}:${line}`, { file: inProject(file), line, severity, message });
  }
  return [...marks.values()];
}

export function failureMarks(error: unknown): Mark[] {
  if (!(error instanceof TuttiError)) return [];
  if (error.report) return reportMarks(error.report, 'error');
  return error.code === 'compile-error' ? compilerMarks(error.message) : [];
}
