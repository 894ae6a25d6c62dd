/** The files that `tutti serve` sends: those of a folder, or the playground's with its compiler and its Python. */
import { readdirSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { installedClang } from '../../cc/environment.ts';
import { messageOf } from '../../error.ts';
import { pyodideFolder, wheelsIn } from '../../python/environment.node.ts';

export const playground = fileURLToPath(new URL('../www', import.meta.url));

/** A path that goes through a hidden file or folder, such as .git or .env, or through `..`. */
export const HIDDEN = /(\/|\\|%2f|%5c)(\.|%2e)/i;

export const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?', 1)[0] as string;

const notFound = (response: ServerResponse) =>
  void response.writeHead(404, { 'Content-Type': 'text/plain' }).end('Not found\n');

/** sirv throws at a range that ends before it starts, and misreads the other kinds. A server may ignore any range. */
function isPlainRange(range: string): boolean {
  const [, first, last] = range.match(/^bytes=(\d{1,15})-([1-9]\d{0,14})?$/) ?? [];
  return Number(first) <= Number(last ?? Infinity);
}

/** Of a folder, only the wheels are listed, which `run({ python, wheels })` asks for. */
function listWheels(folder: string, request: IncomingMessage, response: ServerResponse): void {
  const path = pathOf(request);
  let links: string[];
  try {
    links = wheelsIn(join(folder, decodeURIComponent(path))).map(encodeURI);
  } catch {
    links = [];
  }
  if (links.length === 0) notFound(response);
  else if (!path.endsWith('/')) response.writeHead(302, { Location: `./${posix.basename(path)}/` }).end();
  else {
    const page = links.map((link) => `<a href="./${link}">${link}</a>\n`).join('');
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(page);
  }
}

function send(folder: string, request: IncomingMessage, response: ServerResponse): void {
  if (!isPlainRange(request.headers.range ?? '')) delete request.headers.range;
  // `dev` reads the folder at each request, so that edits show at once.
  sirv(folder, { dev: true, etag: true })(request, response, () => listWheels(folder, request, response));
}

export function folderFiles(folder: string): RequestListener {
  return (request, response) => {
    const path = pathOf(request);
    if (HIDDEN.test(path) || path.includes('%00')) return notFound(response);
    send(folder, request, response);
  };
}

/** A folder that the playground has beside its bundle, if it is there by now, and the names to send from it. */
interface Addition {
  find(): string | undefined;
  names: RegExp;
}

export function playgroundFiles(
  wheels: string | undefined,
  bundle = folderFiles(playground),
): RequestListener {
  const additions = new Map<string, Addition>([
    ['clang', { find: () => installed(() => fileURLToPath(new URL('.', installedClang()))), names: /./ }],
    ['pyodide', { find: () => installed(pyodideFolder), names: /\.(mjs|wasm|zip)$/ }],
    ['wheels', { find: () => wheels, names: /^$|\.whl$/i }],
  ]);
  return (request, response) => {
    const [, first = '', name = ''] = pathOf(request).match(/^\/(\w+)\/([^/]*)$/) ?? [];
    const addition = additions.get(first);
    const folder = addition?.names.test(name) && addition.find();
    if (!folder) return bundle(request, response);
    request.url = `/${name}`;
    folderFiles(folder)(request, response);
  };
}

/** The playground's bundle without one of its files. Paths must match exactly, since a file has many other spellings. */
export function bundleWithout(withheld: string): RequestListener {
  const names = readdirSync(playground, { recursive: true, encoding: 'utf8' });
  const paths = new Set(['/', ...names.map((name) => `/${name.replaceAll(sep, '/')}`)]);
  paths.delete(withheld);
  const files = folderFiles(playground);
  return (request, response) => (paths.has(pathOf(request)) ? files(request, response) : notFound(response));
}

/** The folder of an optional package. If that is missing, the terminal says what to install. */
function installed(find: () => string): string | undefined {
  try {
    return find();
  } catch (error) {
    console.error(messageOf(error));
    return undefined;
  }
}
