/** The exercises: a list, and for each its statement beside an editor. */
import './exercises.css';
import type { Route } from '../shell/route.ts';
import { isText, useStored } from '../storage.ts';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { Attempt } from './attempt.tsx';
import { loadCourse } from './course.ts';
import { firstParagraph, Markdown } from './markdown.tsx';
import { TokenNeeded } from './server.ts';
import { Statement } from './statement.tsx';
import type { Course, Listed } from './types.ts';
import { type Progress, useProgress } from './use-progress.ts';
import { outOf } from './verdicts.tsx';

function TokenForm({ wrong, onToken }: { wrong: boolean; onToken(token: string): void }) {
  function enter(event: SubmitEvent) {
    event.preventDefault();
    onToken(String(new FormData(event.target as HTMLFormElement).get('token')).trim());
  }
  return (
    <form class="card padded stack token" onSubmit={enter}>
      <h1>Exercises</h1>
      <label class="labelled">
        <span>Enter the token that your teacher gave you.</span>
        <input type="text" name="token" aria-label="Token" autocomplete="off" autocapitalize="off" required />
      </label>
      {wrong && <Notice tone="bad">That token is wrong.</Notice>}
      <button type="submit" class="button primary">
        Continue
      </button>
    </form>
  );
}

function Standing({ listed: { name, maxScore }, progress }: { listed: Listed; progress: Progress }) {
  const best = progress.bestScores.get(name);
  // Where a validator gives the scores, an accepted solution may lack marks.
  const isShort = best !== undefined && maxScore !== undefined && best < maxScore;
  if (isShort) return <span class="verdict tone-warn push">{outOf(best, maxScore)} marks</span>;
  if (progress.solved.includes(name)) return <span class="verdict tone-good push">Solved</span>;
  return maxScore === undefined ? null : <span class="muted push">{maxScore} marks</span>;
}

function List({ course, progress }: { course: Course; progress: Progress }) {
  return (
    <>
      <div>
        <h1>Exercises</h1>
        <p class="lead">
          The judge looks at how your program communicates as well as at what it prints, and its figures are
          the same on every machine.{' '}
          {course.submit
            ? 'Try the samples, then submit to have the server run the secret cases. It keeps nothing.'
            : 'It runs in this tab, so its verdicts are practice.'}
        </p>
      </div>
      <div class="exercises">
        {course.problems.map((listed) => (
          <a key={listed.name} class="card padded" href={`#/exercises/${encodeURIComponent(listed.name)}`}>
            <div class="row">
              <h2>{listed.title}</h2>
              <Standing listed={listed} progress={progress} />
            </div>
            {listed.statementFormat !== 'latex' && (
              <Markdown class="muted teaser" text={firstParagraph(listed.statement)} />
            )}
          </a>
        ))}
      </div>
    </>
  );
}

function Problem({ course, listed, progress }: { course: Course; listed: Listed; progress: Progress }) {
  const { value: exercise, error } = useAsync(() => course.open(listed.name), []);
  return (
    <>
      <div>
        <a href="#/exercises">All exercises</a>
        <h1>{listed.title}</h1>
      </div>
      <Failure error={error} />
      {exercise && (
        <div class="exercise">
          <Statement exercise={exercise} />
          <Attempt
            course={course}
            exercise={exercise}
            onJudged={(judgement) => progress.record(listed.name, judgement)}
          />
        </div>
      )}
    </>
  );
}

function Exercises({ course, item }: { course: Course; item: string }) {
  const progress = useProgress(course);
  const listed = course.problems.find(({ name }) => encodeURIComponent(name) === item);
  if (listed) return <Problem key={item} course={course} listed={listed} progress={progress} />;
  return (
    <>
      {item && (
        <Notice tone="warn">There is no exercise at that address. These are all that there are.</Notice>
      )}
      <List course={course} progress={progress} />
    </>
  );
}

export function View({ item }: Route) {
  const [token, setToken] = useStored('token', '', isText);
  const { value: course, error, busy } = useAsync(() => loadCourse(token), [token]);
  return (
    <div class="page">
      {error instanceof TokenNeeded ? (
        <TokenForm wrong={token !== '' && !busy} onToken={setToken} />
      ) : (
        <Failure error={error} />
      )}
      {course && <Exercises course={course} item={item} />}
    </div>
  );
}
