/** What the timeline says about a call, a message, or the time between calls. */
import type { TraceAccess, TraceCall } from 'tutti-mpi';
import { duration, plural, whole } from '../ui/format.ts';
import type { Arrangement, Arrow, Selection, Stretch } from './lanes.ts';

/** The program that ran. */
export interface Sources {
  main: string;
  files: Record<string, unknown>;
}

const joined = (parts: unknown[]) => parts.filter(Boolean).join(' · ');

/** A module of JavaScript goes by a URL. */
function pathOf(file: string, { files }: Sources): string {
  const plain = file.replace(/^\.?\//, '');
  return Object.keys(files).find((path) => path === plain || encodeURI(path) === plain) ?? plain;
}

function placeOf({ file, line }: TraceCall, sources: Sources): string | undefined {
  if (!file || !line) return undefined;
  const path = pathOf(file, sources);
  return path === sources.main ? `line ${line}` : `line ${line} of ${path}`;
}

export function sourceOf({ file = '', line = 0 }: TraceCall, sources: Sources): string | undefined {
  const text = sources.files[pathOf(file, sources)];
  return typeof text === 'string' ? text.split('\n', line)[line - 1]?.trim() : undefined;
}

function named(call: TraceCall, sources: Sources): string {
  const place = placeOf(call, sources);
  return place ? `${call.call} on ${place}` : call.call;
}

const isProbe = ({ call }: TraceCall) => /probe/i.test(call);

function wanted({ source, tag }: NonNullable<TraceCall['wants']>): string {
  return `from ${source === undefined ? 'any rank' : `rank ${source}`} with ${tag === undefined ? 'any tag' : `tag ${tag}`}`;
}

const ACCESSES: Record<TraceAccess['kind'], (window: string, bytes: string) => string> = {
  put: (window, bytes) => `puts ${bytes} into ${window}`,
  get: (window, bytes) => `gets ${bytes} from ${window}`,
  accumulate: (window, bytes) => `accumulates ${bytes} into ${window}`,
  atomic: (window, bytes) => `fetches and updates ${bytes} of ${window}`,
  'exclusive-lock': (window) => `asks for an exclusive lock on ${window}`,
  'shared-lock': (window) => `asks for a shared lock on ${window}`,
  unlock: (window) => `gives up its lock on ${window}`,
  flush: (window) => `completes its accesses to ${window}`,
};

const accessOf = ({ kind, target, bytes }: TraceAccess) =>
  ACCESSES[kind](`rank ${target}’s window`, plural(bytes, 'byte'));

/** A message's tag, or what it has in place of one, and its size. */
function contents({ message }: Arrow): string {
  const { tag, step, oneSided, bytes, unreceived } = message;
  const purpose = step
    ? `round ${step.round + 1}`
    : oneSided
      ? 'for a window'
      : tag !== undefined && `tag ${tag}`;
  return joined([
    purpose,
    `${plural(bytes, 'byte')}${oneSided ? ' with its header' : ''}`,
    unreceived && 'never received',
  ]);
}

/** A message as one of its ranks sees it. */
export function arrowFrom(rank: number, arrow: Arrow): string {
  const { from, to, direct } = arrow.message;
  const access = direct && arrow.sender?.call?.access;
  if (access) return accessOf(access);
  return joined([from === rank ? `to rank ${to}` : `from rank ${from}`, contents(arrow)]);
}

export function callOf({ call }: Stretch, sources: Sources): string {
  return call ? named(call, sources) : '';
}

function activityOf({ kind, call }: Stretch, sources: Sources): string {
  const state = kind === 'asleep' ? 'asleep' : 'computing';
  if (!call) return state;
  return `${state} after ${named(call, sources)}`;
}

/** The first line of what is said about a selection. */
export function headline(selection: Selection, sources: Sources): string {
  if (selection.kind === 'message') {
    const { message, sender } = selection;
    const { from, to, sent, received, direct, step, oneSided, communicator } = message;
    const access = direct && sender?.call?.access;
    if (access) return `Rank ${from} ${accessOf(access)}`;
    return joined([
      `Rank ${from} to rank ${to}`,
      contents(selection),
      received !== undefined && `received after ${duration(received - sent)}`,
      communicator !== 0 && !step && !oneSided && 'not on the world communicator',
    ]);
  }
  const { kind, rank, thread, call, start, end, unfinished } = selection;
  const who = `Rank ${rank}${thread === undefined ? '' : `, thread ${thread}`}`;
  if (kind !== 'call' || !call)
    return joined([
      `${who}: ${activityOf(selection, sources)}`,
      duration(end - start),
      unfinished && 'until the end',
    ]);
  const { polls = 1, collective } = call;
  return joined([
    `${who}: ${call.call}${polls > 1 ? ` ${whole(polls)} times` : ''}`,
    placeOf(call, sources),
    unfinished ? 'never returned' : duration(end - start),
    collective && `${collective.component} ${collective.algorithm}`,
  ]);
}

const isAnswered = (stretch: Stretch) => stretch.arrows.some(({ receiver }) => receiver === stretch);

/** What a call did that none of its arrows tells. */
export function remark(stretch: Stretch): string | undefined {
  const { kind, call, arrows } = stretch;
  if (kind === 'asleep') return 'It waits for another thread, a lock or input, or it sleeps.';
  if (kind !== 'call' || !call) return undefined;
  if (call.access && !arrows.some(({ message }) => message.direct)) return accessOf(call.access);
  if (!call.wants || isAnswered(stretch)) return undefined;
  return `${isProbe(call) ? 'looks' : 'asks'} for a message ${wanted(call.wants)}`;
}

/** A call's own messages. One that is stuck also gets those that were sent to its rank in vain, which may be the cause. */
export function arrowsOf(stretch: Stretch, { unreceived }: Arrangement): Arrow[] {
  if (stretch.kind !== 'call' || !stretch.unfinished) return stretch.arrows;
  return [
    ...new Set([...stretch.arrows, ...unreceived.filter(({ message }) => message.to === stretch.rank)]),
  ];
}

/** What a call that never returned was waiting for, as far as the trace tells. */
function awaited(stretch: Stretch, { lanes, trace }: Arrangement): string | undefined {
  const { call, arrows, lane } = stretch;
  if (call?.access) return `which ${accessOf(call.access)}`;
  if (call?.wants && !isAnswered(stretch)) return `waiting for a message ${wanted(call.wants)}`;
  const sent = arrows.find(({ message, sender }) => message.unreceived && sender === stretch)?.message;
  if (sent)
    return `waiting for rank ${sent.to} to receive ${plural(sent.bytes, 'byte')} with tag ${sent.tag}`;
  // With events missing, a receive may only seem to be open.
  if (call?.collective || trace.dropped > 0) return undefined;
  const open = lanes[lane]?.stretches.findLast(
    (each) => each.kind === 'call' && each.call?.wants && !isProbe(each.call) && !isAnswered(each),
  )?.call;
  return open?.wants && `while its ${open.call} ${wanted(open.wants)} has no message`;
}

/** Where a thread was when the job ended. */
export function whereabouts(last: Stretch, arrangement: Arrangement, sources: Sources): string {
  if (!last.call) return last.kind === 'asleep' ? 'asleep' : 'computing, and had not communicated';
  if (last.kind !== 'call' || !last.unfinished) return activityOf(last, sources);
  return [`in ${named(last.call, sources)}`, awaited(last, arrangement)].filter(Boolean).join(', ');
}
