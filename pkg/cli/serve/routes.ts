/** The routes of `tutti serve --problems`: what a student may have of each problem, and judging. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { unescape as decode } from 'node:querystring';
import { messageOf } from '../../error.ts';
import type { Problem } from '../../judge/problem/index.ts';
import { excerpt } from '../../judge/text.ts';
import { entryOf } from '../judge/entry.ts';
import { markEntries } from '../judge/marking.ts';
import { JudgePool } from '../judge/pool.ts';
import { type Mark, refusal } from '../judge/process.ts';
import { Admission } from './admission.ts';
import { bundleWithout, pathOf, playgroundFiles } from './files.ts';
import { Refusal, sendJson } from './http.ts';
import { type Course, type Offer, readCourse } from './problems.ts';
import { readUpload } from './upload.ts';

export interface JudgeFlags {
  token?: string;
  queue: number;
  rate: number;
  /** In KiB. */
  maxSize: number;
  jobs?: number;
  keepGoing?: boolean;
  trustProxy?: boolean;
}

/** The playground's own exercises, with their secret cases. A teacher's problem may well be a copy of one. */
const BUNDLED_EXERCISES = '/exercises.json';
const ROUTE = /^\/api\/problems(?:\/([^/]+)(\/submissions)?)?$/;
const JUDGE_ERROR = 'the judge failed, through no fault of the submission; submit it again later';
const MOST_LOGGED = 4000;

const digest = (text: string) => createHash('sha256').update(text).digest();

function allow({ method }: IncomingMessage, ...methods: string[]): void {
  if (!methods.includes(method ?? ''))
    throw new Refusal(405, `this route takes ${methods[0]}`, { Allow: methods.join(', ') });
}

function wantsSamplesOnly(request: IncomingMessage, { cases }: Problem): boolean {
  const query = (request.url ?? '').slice(pathOf(request).length + 1);
  if (query !== '' && query !== 'cases=samples') throw new Refusal(400, 'the only query is ?cases=samples');
  if (query !== '' && cases.every(({ secret }) => secret))
    throw new Refusal(400, 'the problem has no samples');
  return query !== '';
}

class Routes {
  readonly #course: Course;
  readonly #flags: JudgeFlags;
  readonly #admission: Admission;
  readonly #pool: JudgePool;

  constructor(course: Course, flags: JudgeFlags) {
    this.#course = course;
    this.#flags = flags;
    this.#admission = new Admission(flags.queue, flags.rate);
    this.#pool = new JudgePool(flags.jobs);
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.#authorize(request);
    const [route, name, submissions] = pathOf(request).match(ROUTE) ?? [];
    if (route === undefined) throw new Refusal(404, 'there is no such route; start at /api/problems');
    if (name === undefined || submissions === undefined) {
      allow(request, 'GET', 'HEAD');
      return sendJson(response, 200, (name === undefined ? this.#course : this.#offer(name)).json);
    }
    allow(request, 'POST');
    const offer = this.#offer(name);
    // Any page can post a form, and would spend its reader's rate.
    if (/^(cross|same)-site$/.test(String(request.headers['sec-fetch-site'])))
      throw new Refusal(403, "another site's page cannot submit");
    const address = this.#addressOf(request);
    const result = await this.#admission.admit(address, () => this.#judge(offer, address, request, response));
    if (result) sendJson(response, result.verdict === 'JE' ? 500 : 200, JSON.stringify(result));
  }

  #authorize({ headers }: IncomingMessage): void {
    const { token } = this.#flags;
    const given = headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1];
    if (token === undefined || timingSafeEqual(digest(given ?? ''), digest(token))) return;
    const why = given ? 'the token is wrong' : 'this server needs a token, as "Authorization: Bearer TOKEN"';
    throw new Refusal(401, why, { 'WWW-Authenticate': 'Bearer' });
  }

  #offer(encodedName: string): Offer {
    const offer = this.#course.offers.get(decode(encodedName));
    if (!offer) throw new Refusal(404, 'there is no such problem; /api/problems lists them');
    return offer;
  }

  #addressOf({ headers, socket }: IncomingMessage): string {
    // The proxy adds the last one. The client may have written the others.
    const forwarded =
      this.#flags.trustProxy &&
      String(headers['x-forwarded-for'] ?? '')
        .split(',')
        .at(-1);
    return (forwarded || socket.remoteAddress || '').trim();
  }

  /** Gives nothing if the client left while it waited. */
  async #judge({ name, loaded }: Offer, owner: string, request: IncomingMessage, response: ServerResponse) {
    const { maxSize, keepGoing } = this.#flags;
    const samplesOnly = wantsSamplesOnly(request, loaded.problem);
    const left = new AbortController();
    response.on('close', () => left.abort());
    const upload = await readUpload(request, maxSize * 1024);
    const entries = upload.map(([file, bytes]) => entryOf(file, bytes));
    let mark: Mark;
    try {
      mark = await this.#pool.use(
        (judge) => markEntries(judge, loaded, entries, { keepGoing, samplesOnly }),
        {
          owner,
          signal: left.signal,
        },
      );
    } catch (error) {
      if (error === left.signal.reason) return undefined;
      mark = refusal(loaded.problem, 'JE', messageOf(error));
    }
    // The reason may quote a secret case, or a path of this machine.
    if (mark.verdict === 'JE') {
      console.error(`error: a submission to ${name} got no verdict: ${excerpt(mark.message, MOST_LOGGED)}`);
      mark = refusal(loaded.problem, 'JE', JUDGE_ERROR);
    }
    return { ...mark, submission: upload.map(([file]) => file).join(', ') };
  }
}

/** The playground, with the problems in `folder` as its exercises. */
export function problemRoutes(
  folder: string,
  flags: JudgeFlags & { wheels?: string },
): { answer: RequestListener; count: number } {
  const course = readCourse(folder);
  const routes = new Routes(course, flags);
  const files = playgroundFiles(flags.wheels, bundleWithout(BUNDLED_EXERCISES));
  const answer: RequestListener = (request, response) => {
    const path = pathOf(request);
    if (path === BUNDLED_EXERCISES) return sendJson(response, 200, JSON.stringify({ online: true }));
    if (!path.startsWith('/api/')) return files(request, response);
    routes.answer(request, response).catch((error) => {
      if (!(error instanceof Refusal)) console.error(error);
      const { status, message, headers } = error instanceof Refusal ? error : new Refusal(500, JUDGE_ERROR);
      sendJson(response, status, JSON.stringify({ error: message }), headers);
    });
  };
  return { answer, count: course.offers.size };
}
