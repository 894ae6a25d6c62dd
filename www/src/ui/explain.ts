/**
 * Words any error for a student. The package's reports about a program already are, and pass unchanged. Its advice
 * on hosting, and the browser's own messages, are for someone else.
 */

const RETRY = 'Check your connection, and try again.';

const downloadFailed = (what: string) => (message: string) =>
  /\b40[34]\b|there is no |magic/.test(message)
    ? `This site does not have ${what}. Tell whoever runs it.`
    : `The download of ${what} failed. ${RETRY}`;

type Wording = [pattern: RegExp, words: (message: string) => string];

/** For the code `startup-failed`. The first that matches holds. */
const STARTUP: Wording[] = [
  [/the C compiler did not load/, downloadFailed('the compiler for C and C++')],
  [/^could not load \S*(\.whl|wheels\/?):/, downloadFailed("Python's packages")],
  [/pyodide/i, downloadFailed('Python')],
  [/^could not load the engine/, () => `A part of the playground could not be downloaded. ${RETRY}`],
];

/** For errors of the browser, as Chromium, Firefox and Safari word them. */
const BROWSER: Wording[] = [
  [
    /dynamically imported module|Importing a module script failed|Unable to preload/,
    () => 'A part of the playground could not be downloaded. Check your connection, and reload the page.',
  ],
  [
    /^(Failed to fetch|NetworkError when|Load failed|network error)/,
    () => `The server cannot be reached. ${RETRY}`,
  ],
];

const BY_NAME = new Map([
  ['AbortError', 'It was stopped.'],
  ['TimeoutError', `The server took too long to answer. ${RETRY}`],
  ['NotReadableError', 'A file could not be read. It may have changed since you chose it; choose it again.'],
  ['NotFoundError', 'A file is no longer where it was. Choose it again.'],
]);

/** Parts of a message that are put in other words. */
const PHRASES: [pattern: RegExp, words: string][] = [
  // An abort's text, where it has come from a worker or another machine.
  [
    /(AbortError: )?(signal is aborted without reason|(The|This) operation was aborted\.? ?)/g,
    'Stop was pressed',
  ],
  [
    /^note: if (\S+) is a package, get it with .*/m,
    'note: if $1 is your own module, add $1.py to the project. If it is a package, this site does not have it; tell whoever runs the site.',
  ],
  [
    /^rank \d+: run: the source must have a function .*/,
    'The program must export the function that every rank runs: export default (comm, mpi) => { … };',
  ],
];

export function explain(error: unknown): string {
  const { name, code, message = String(error) } = Object(error);
  const wordings =
    code === 'startup-failed' ? [...STARTUP, ...BROWSER] : typeof code === 'string' ? [] : BROWSER;
  const [, words] = wordings.find(([pattern]) => pattern.test(message)) ?? [];
  return (
    BY_NAME.get(name) ??
    words?.(message) ??
    PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), String(message))
  );
}
