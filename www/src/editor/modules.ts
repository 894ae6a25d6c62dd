/**
 * Joins a JavaScript project into one module for the workers. Each import of a file becomes a `data:` URL that holds
 * that file, so every machine of a room gets the same text.
 */
import { type Literal, parse } from 'acorn';
import { TuttiError } from 'tutti-mpi';

/** The name that the package gives to a module's text. */
const PLAIN_NAME = 'program.js';

/** The browser finds these by itself. */
const FETCHED = /^(https?|data):/i;

/** Worded as clang words one, so that it marks its line. */
const refusal = (path: string, { line = 1, column = 0 }, message: string) =>
  new TuttiError('compile-error', `${path}:${line}:${column + 1}: error: ${message}`);

/** The names in its `import` and `export … from` statements, last first. */
function importsOf(path: string, text: string): Literal[] {
  try {
    const { body } = parse(text, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
    return body
      .flatMap((node) => ('source' in node && node.source) || [])
      .filter(({ value }) => !FETCHED.test(String(value)))
      .reverse();
  } catch (error) {
    const { loc = {}, message } = Object(error);
    throw refusal(path, loc, message.replace(/ \(\d+:\d+\)$/, ''));
  }
}

export function joinModules(modules: Record<string, string>, main: string): string {
  const urls = new Map<string, string>();

  function linked(path: string, importers: string[]): string {
    let text = modules[path] ?? '';
    for (const { value, start, end, loc } of importsOf(path, text)) {
      const refuse = (message: string) => refusal(path, loc?.start ?? {}, message);
      if (!/^\.\.?\//.test(String(value)))
        throw refuse(`a browser has no package ${value}; name a file of the project as in './grid.js'`);
      const base = `file:///${path.split('/').map(encodeURIComponent).join('/')}`;
      const target = decodeURIComponent(new URL(String(value), base).pathname.slice(1));
      if (!Object.hasOwn(modules, target)) throw refuse(`the project has no module ${target}`);
      if (importers.includes(target))
        throw refuse(`${target} imports this file in turn; move what both need into a third`);
      text = `${text.slice(0, start)}"${urlOf(target, importers)}"${text.slice(end)}`;
    }
    return text;
  }

  function urlOf(path: string, importers: string[]): string {
    const url =
      urls.get(path) ??
      `data:text/javascript;charset=utf-8,${encodeURIComponent(`${linked(path, [...importers, path])}\n//# sourceURL=${encodeURI(path)}`)}`;
    urls.set(path, url);
    return url;
  }

  if (main === PLAIN_NAME) return linked(main, [main]);
  return `import * as main from "${urlOf(main, [])}"; export default main.default;`;
}
