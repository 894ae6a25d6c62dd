/** The process in which the command and the server run submissions, one at a time. It ends with its parent. */
import { setFlagsFromString } from 'node:v8';
import { type ErrorCode, messageOf, TuttiError } from '../../error.ts';
import { loadProblem, type Problem } from '../../judge/problem/index.ts';
import { Session } from '../../judge/session.ts';
import type { Judgement, JudgeOptions, ProblemFiles, TextFiles } from '../../judge/types.ts';

/** It holds for the tasks that follow. */
export interface Setup {
  problem: ProblemFiles;
}

export interface Task {
  files: TextFiles;
  options: Omit<JudgeOptions, 'signal' | 'onProgress' | 'onCase'>;
}

export type ToChild = Setup | Task;

export type FromChild =
  | { judgement: Judgement }
  /** The problem, the judge or the machine is at fault. */
  | { code: ErrorCode | undefined; message: string }
  /** It is alive, and has this much memory. */
  | { resident: number };

const HEARTBEAT_MS = 200;
/**
 * How many bytes of a wasm function's code run before V8 optimises it. With V8's own, lower figure, it optimises much
 * of the compiler that a class's small programs hardly use, on the cores that the other children need.
 */
const TIERING_BUDGET = 100_000_000;

setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET}`);

const session = new Session({});
const send = (message: FromChild) => process.connected && process.send?.(message);
let setup: Setup;
let loaded: { setup: Setup; answers: boolean | undefined; problem: Problem } | undefined;

function judge({ files, options }: Task): Promise<Judgement> {
  const { answers } = options;
  if (loaded?.setup !== setup || loaded.answers !== answers)
    loaded = { setup, answers, problem: loadProblem(setup.problem, options) };
  return session.judgeLoaded(loaded.problem, files, options);
}

process.on('disconnect', () => process.exit());
process.on('message', async (message: ToChild) => {
  if ('problem' in message) {
    setup = message;
    return;
  }
  const heartbeat = setInterval(() => send({ resident: process.memoryUsage.rss() }), HEARTBEAT_MS);
  try {
    send({ judgement: await judge(message) });
  } catch (error) {
    send({ code: error instanceof TuttiError ? error.code : undefined, message: messageOf(error) });
  } finally {
    clearInterval(heartbeat);
  }
});
