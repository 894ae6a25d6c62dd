/** What `tutti run` does across machines: its options, the cluster launchers that it knows, and the joining. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { TuttiError } from '../error.ts';
import { ICE_SERVER_FORMS, parseIceServer } from '../net/ice-server.ts';
import { MAX_HOSTS } from '../net/limits.ts';
import type { IceServer, Network } from '../net/types.ts';
import { numberOption } from './report.ts';

export interface HostFlags {
  join?: string;
  hosts?: number;
  hostIndex?: number;
  joinTimeout?: number;
  iceServer?: IceServer[];
  relay?: boolean;
  bind?: string;
}

/**
 * The variables in which each launcher gives the count of its processes and the index of this one. An `mpiexec`
 * may run inside a Slurm step, so it comes first. `SLURM_NTASKS` would not do: a batch script has it too.
 */
const LAUNCHERS = [
  { name: 'mpiexec', count: 'OMPI_COMM_WORLD_SIZE', index: 'OMPI_COMM_WORLD_RANK' },
  { name: 'mpiexec', count: 'PMI_SIZE', index: 'PMI_RANK' },
  { name: 'srun', count: 'SLURM_STEP_NUM_TASKS', index: 'SLURM_PROCID' },
];

function hostOptions(): Option[] {
  const between = (least: number, most: number) =>
    numberOption(
      `a whole number from ${least} to ${most}`,
      (n) => Number.isInteger(n) && n >= least && n <= most,
    );
  return [
    new Option(
      '--join <url>',
      'span machines that meet at ws://HOST:PORT/ROOM; host 0 may leave out the room',
    ),
    new Option('--hosts <count>', 'how many machines (default: as mpiexec or srun says)').argParser(
      between(1, MAX_HOSTS),
    ),
    new Option('--host-index <index>', "this machine's number (default: as they join)").argParser(
      between(0, MAX_HOSTS - 1),
    ),
    new Option('--join-timeout <seconds>', 'how long to wait for the others (default: 300)').argParser(
      numberOption('above 0', (seconds) => seconds > 0),
    ),
    new Option('--ice-server <url>', `${ICE_SERVER_FORMS}; may be repeated`)
      .env('TUTTI_ICE_SERVER')
      .argParser(addIceServer),
    new Option('--relay', 'send everything through the TURN server'),
    new Option('--bind <address>', 'the one local address to use (default: all)'),
  ];
}

export function addHostOptions(command: Command): void {
  for (const option of hostOptions()) command.addOption(option.helpGroup('Across machines:'));
}

function addIceServer(text: string, earlier: IceServer[] = []): IceServer[] {
  const server = parseIceServer(text);
  if (!server) throw new InvalidArgumentError(`It must look like ${ICE_SERVER_FORMS}.`);
  return [...earlier, server];
}

/** Checks the flags at once, and gives a function that joins the other machines, if there are any. */
export function planHosts(flags: HostFlags): () => Promise<Network | undefined> {
  const refuse = (problem: string) => new TuttiError('invalid-argument', problem);
  const { env } = process;
  const launcher = LAUNCHERS.find(({ count, index }) => Number(env[count]) > 0 && env[index] !== undefined);
  const copies = launcher && Number(env[launcher.count]);
  // A lone copy that is told to be another host than 0 joins machines that were started some other way.
  const hosts = flags.hosts ?? (copies === 1 && flags.hostIndex ? undefined : copies);
  const launched = launcher && hosts === copies;
  const hostIndex = flags.hostIndex ?? (launched ? Number(env[launcher.index]) : undefined);
  const where = flags.join;
  if (where === undefined) {
    const meeting = '--join ws://HOST:PORT/ROOM, where `tutti serve` runs';
    if (launched && copies !== 1)
      throw refuse(
        `${launcher.name} started ${hosts} copies. For one job, add ${meeting}; for ${hosts}, add --hosts 1`,
      );
    if ((hosts ?? 1) > 1 || hostIndex) throw refuse(`machines need a place to meet: add ${meeting}`);
    return async () => undefined;
  }
  const nameless = URL.canParse(where) && new URL(where).pathname.endsWith('/');
  if (nameless && ((launched && copies !== 1) || hostIndex || hosts === undefined)) {
    throw refuse(`--join ${where} names no room. Give all machines the same name, as in ws://HOST:PORT/ROOM`);
  }
  return async () => {
    const { join, newRoom } = await import('../net/index.ts');
    const room = nameless ? newRoom(where) : where;
    if (nameless && hosts !== 1) console.error(`On the other machines, add: --join ${room}`);
    const status = (text: string) => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
    return join(room, {
      hosts,
      hostIndex,
      iceServers: flags.iceServer,
      iceTransportPolicy: flags.relay ? 'relay' : undefined,
      bindAddress: flags.bind,
      timeoutMs: flags.joinTimeout && flags.joinTimeout * 1000,
      onProgress: (progress) => status(`${progress.joined} of ${progress.hosts} hosts have joined...`),
    }).finally(() => status(''));
  };
}
