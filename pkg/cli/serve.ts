/** `tutti serve`: serves a folder, or the playground, with the isolation headers. */
import { once } from 'node:events';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import sirv from 'sirv';
import { installedClang } from '../cc/environment.ts';
import { messageOf, TuttiError } from '../error.ts';
import { isolationHeaders } from '../isolation.ts';
import { numberOption } from './report.ts';

interface Flags {
  port: number;
  host: string;
  cert?: string;
  key?: string;
}

const playground = fileURLToPath(new URL('../www', import.meta.url));

export function registerServe(tutti: Command): void {
  tutti
    .command('serve')
    .description('serve a folder with the headers that shared memory needs, and rooms where machines meet')
    .argument('[dir]', 'the folder (default: the playground)')
    .option(
      '--port <port>',
      'the port; 0 takes a free one',
      numberOption('from 0 to 65535', (port) => Number.isInteger(port) && port >= 0 && port < 65536),
      8080,
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--cert <file>', 'serve HTTPS and wss with this PEM certificate, as pages on other machines need')
    .option('--key <file>', "the certificate's private key")
    .action(serve);
}

async function serve(folder = playground, { port, host, cert, key }: Flags): Promise<void> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new TuttiError('invalid-argument', `there is no folder ${folder}`);
  }
  const server = (cert ?? key) === undefined ? createServer() : secureServer(folder, cert, key);
  server.on('request', files(folder));
  (await import('../net/room-server.ts')).serveRooms(server);
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new TuttiError('startup-failed', `${messageOf(error)}. Choose another --port or --host.`);
  });
  const name = host.includes(':') ? `[${host}]` : host;
  const what = folder === playground ? 'the playground' : folder;
  console.log(
    `Serving ${what} at ${cert ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}/`,
  );
  if (!cert && !/^(127\.|::1$|localhost$)/.test(host)) {
    console.error(
      'note: other machines can meet here, but their browsers run its pages only with --cert and --key',
    );
  }
}

function secureServer(folder: string, cert: string | undefined, key: string | undefined): Server {
  const refuse = (problem: string) => new TuttiError('invalid-argument', problem);
  if (cert === undefined || key === undefined) throw refuse('--cert and --key go together');
  let server: Server;
  try {
    server = createSecureServer({ cert: readFileSync(cert), key: readFileSync(key) });
  } catch (error) {
    throw refuse(`--cert and --key must name a PEM certificate and its unencrypted key: ${messageOf(error)}`);
  }
  // Paths that start with a dot, and so those outside the folder, are never served.
  const inside = relative(realpathSync(folder), realpathSync(key));
  if (!isAbsolute(inside) && !HIDDEN.test(`/${inside}`))
    throw refuse(`anyone could fetch ${key}; move it out of the folder that is served`);
  return server;
}

/** A path that goes through a hidden file or folder, such as .git or .env, or through `..`. */
const HIDDEN = /(\/|\\|%2f|%5c)(\.|%2e)/i;

function files(folder: string): RequestListener {
  // `dev` reads the folder at each request, so that edits show at once.
  const send = sirv(folder, { dev: true, etag: true });
  return (request, response) => {
    for (const [name, value] of Object.entries(isolationHeaders)) response.setHeader(name, value);
    const [path = ''] = (request.url ?? '').split('?');
    const notFound = () => void response.writeHead(404, { 'Content-Type': 'text/plain' }).end('Not found\n');
    if (HIDDEN.test(path) || path.includes('%00')) return notFound();
    const compiler = folder === playground && path.startsWith('/clang/') && compilerFolder();
    if (!compiler) return send(request, response, notFound);
    request.url = path.slice('/clang'.length);
    sirv(compiler, { dev: true, etag: true })(request, response, notFound);
  };
}

/** The playground's compiler is the optional package, if that is installed by now. */
function compilerFolder(): string | undefined {
  try {
    return fileURLToPath(new URL('.', installedClang()));
  } catch (error) {
    console.error(messageOf(error));
    return undefined;
  }
}
