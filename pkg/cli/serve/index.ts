/** `tutti serve`: serves a folder, or the playground, with the isolation headers. */
import { once } from 'node:events';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { isAbsolute, relative } from 'node:path';
import { type Command, Option } from 'commander';
import { messageOf, TuttiError } from '../../error.ts';
import { isolationHeaders } from '../../isolation.ts';
import { plural } from '../../judge/text.ts';
import { wheelsIn } from '../../python/environment.node.ts';
import { jobs } from '../judge/index.ts';
import { countUpTo, numberOption } from '../report.ts';
import { folderFiles, HIDDEN, playground, playgroundFiles } from './files.ts';
import type { JudgeFlags } from './routes.ts';

interface Flags extends JudgeFlags {
  port: number;
  host: string;
  cert?: string;
  key?: string;
  problems?: string;
  wheels?: string;
}

/** How long a client may take to send a request, and so hold a place in the queue without using it. */
const REQUEST_MS = 60_000;

/** Those that mean something only with --problems. */
const judgeOptions = [
  new Option('--token <text>', 'what students must give to see problems and submit').env('TUTTI_TOKEN'),
  new Option('--queue <count>', 'how many submissions may wait').argParser(countUpTo(100_000)).default(256),
  new Option('--rate <count>', 'submissions a minute from one address')
    .argParser(countUpTo(1e6))
    .default(120),
  new Option('--max-size <KiB>', 'the largest request').argParser(countUpTo(262_144)).default(1024),
  jobs(),
  new Option('--keep-going', 'run the remaining cases after one has failed'),
  new Option('--trust-proxy', "take a client's address from X-Forwarded-For"),
];

const refuse = (problem: string) => new TuttiError('invalid-argument', problem);
const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

export function registerServe(tutti: Command): void {
  const command = tutti
    .command('serve')
    .description(
      'serve a folder with the headers that shared memory needs, rooms where machines meet, or problems',
    )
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
    .option('--wheels <dir>', "packages such as NumPy, for the playground's Python")
    .optionsGroup('An online judge:')
    .option('--problems <dir>', "offer this folder's problems in the playground, and judge submissions")
    .action((folder: string | undefined, flags: Flags) => {
      checkJudgeFlags(command, folder, flags);
      checkWheels(folder, flags);
      return serve(folder ?? playground, flags);
    });
  for (const option of judgeOptions) command.addOption(option);
}

function checkJudgeFlags(command: Command, folder: string | undefined, { problems, token }: Flags): void {
  if (problems === undefined) {
    const given = judgeOptions.find(
      (option) => command.getOptionValueSource(option.attributeName()) === 'cli',
    );
    if (given) throw refuse(`${given.long} goes with --problems`);
  } else if (folder !== undefined) {
    // The folder could hold the problems, or a link to them.
    throw refuse(`--problems serves the playground, and cannot serve ${folder} as well`);
  } else if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw refuse('the token must be letters, digits and punctuation of ASCII, with no space, and not empty');
  }
}

function checkWheels(folder: string | undefined, { wheels }: Flags): void {
  if (wheels === undefined) return;
  if (folder !== undefined)
    throw refuse(`--wheels is for the playground; put the wheels' folder in ${folder}`);
  if (!isFolder(wheels) || wheelsIn(wheels).length === 0)
    throw refuse(`--wheels: ${wheels} is not a folder with .whl files`);
}

async function serve(folder: string, flags: Flags): Promise<void> {
  const { port, host, cert, key, problems } = flags;
  if (!isFolder(folder)) throw refuse(`there is no folder ${folder}`);
  const server = (cert ?? key) === undefined ? createServer() : secureServer(folder, cert, key);
  server.requestTimeout = REQUEST_MS;
  const judge =
    problems === undefined ? undefined : (await import('./routes.ts')).problemRoutes(problems, flags);
  const answer =
    judge?.answer ?? (folder === playground ? playgroundFiles(flags.wheels) : folderFiles(folder));
  server.on('request', (request, response) => {
    for (const [name, value] of Object.entries(isolationHeaders)) response.setHeader(name, value);
    answer(request, response);
  });
  (await import('../../net/room-server.ts')).serveRooms(server);
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new TuttiError('startup-failed', `${messageOf(error)}. Choose another --port or --host.`);
  });
  const name = host.includes(':') ? `[${host}]` : host;
  const what = folder === playground ? 'the playground' : folder;
  const url = `${cert ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}/`;
  const offered = judge ? `\nStudents find ${plural(judge.count, 'problem')} at ${url}#/exercises` : '';
  console.log(`Serving ${what} at ${url}${offered}`);
  if (!cert && !/^(127\.|::1$|localhost$)/.test(host)) {
    console.error(
      'note: other machines can meet here, but their browsers run its pages only with --cert and --key',
    );
  }
}

function secureServer(folder: string, cert: string | undefined, key: string | undefined): Server {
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
