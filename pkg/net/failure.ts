/** A job's failure on its way from one machine to the others. */
import { type ErrorCode, messageOf, TuttiError } from '../error.ts';
import type { Report } from '../report.ts';
import type { Message } from './messages.ts';

export type Failure = Message<'failed'>['failure'];

/** Whether it is what `abort()` gives when it is given no reason. Its message tells another machine nothing. */
export const isPlainAbort = (reason: unknown): boolean => Object(reason).name === 'AbortError';

/** `origin` is this host, if the failure began here. It is named where no rank is. */
export function describe(reason: unknown, origin: number | undefined): Failure {
  const known = reason instanceof TuttiError;
  const why = isPlainAbort(reason) ? '' : `: ${messageOf(reason)}`;
  const error = known ? reason : new TuttiError('aborted', `stopped the job${why}`);
  const { code, rank, exitCode, report } = error;
  const stack = rank === undefined ? undefined : error.stack?.slice(`TuttiError: ${error.message}`.length);
  const prefix = origin === undefined || rank !== undefined ? '' : `host ${origin}${known ? ':' : ''} `;
  return { code, message: prefix + error.message, rank, exitCode, stack, report: report && { ...report } };
}

export function errorOf({ code, message, rank, exitCode, report, stack = '' }: Failure): TuttiError {
  const error = new TuttiError(code as ErrorCode, message, {
    rank,
    exitCode,
    report: report as Report | undefined,
  });
  error.stack = `TuttiError: ${message}${stack}`;
  return error;
}
