/** What an exercise asks: its statement, its samples, and the files that go with it. */
import type { ProblemFiles } from 'tutti-mpi/judge';
import { download } from '../ui/download.ts';
import { bytes } from '../ui/format.ts';
import { Markdown } from './markdown.tsx';
import type { Exercise } from './types.ts';
import { groupName, marks } from './verdicts.tsx';

type Content = ProblemFiles[string];

/** The rest of a long sample is in its download. */
const SHOWN_CHARACTERS = 20_000;

/** As a shell would need it. */
const quoted = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function Save({ name, content }: { name: string; content: Content }) {
  const save = () => download(name.replace(/.*\//, ''), new Blob([content as BlobPart]));
  return (
    <button type="button" class="button small" aria-label={`Save ${name}`} onClick={save}>
      {name}
    </button>
  );
}

function Part({ title, name, content }: { title: string; name?: string; content: Content }) {
  const decoded = typeof content === 'string' ? content : new TextDecoder().decode(content);
  const text = /[\0\uFFFD]/.test(decoded) ? `${bytes(content.length)} of binary data` : decoded;
  return (
    <>
      <div class="row">
        <h3>{title}</h3>
        {name && <Save name={name} content={content} />}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0}>{text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}</pre>
    </>
  );
}

function Sample({ sample, exercise }: { sample: Exercise['samples'][number]; exercise: Exercise }) {
  const { name, args, files = {}, input, answer } = sample;
  const stem = name.replace(/^sample\//, '');
  return (
    <section class="sample">
      <h2>Sample {stem}</h2>
      {args && <Part title="Command" content={[`./${exercise.name}`, ...args].map(quoted).join(' ')} />}
      {Object.entries(files).map(([file, content]) => (
        <Part key={file} title="Reads" name={file} content={content} />
      ))}
      {input !== '' && <Part title="Input" name={`${stem}.in`} content={input} />}
      <Part
        title={exercise.outputFile ? 'Writes' : 'Output'}
        name={exercise.outputFile ?? `${stem}.ans`}
        content={answer}
      />
    </section>
  );
}

/** For a statement that does not name the groups itself. */
function Marks({ groups }: { groups: NonNullable<Exercise['groups']> }) {
  return (
    <>
      <h2>Marks by group of secret cases</h2>
      <ul class="marks">
        {groups.map(({ name, maxScore }) => (
          <li key={name}>
            {groupName(name)}: {maxScore === undefined ? 'no limit' : marks(maxScore)}
          </li>
        ))}
      </ul>
    </>
  );
}

export function Statement({ exercise }: { exercise: Exercise }) {
  const { statement, statementFormat, statementFiles = {}, samples, attachments, groups = [] } = exercise;
  const documents = Object.entries(statementFiles).filter(([name]) => name.endsWith('.pdf'));
  const handouts = [...documents, ...Object.entries(attachments)];
  return (
    <article class="card padded stack statement">
      {statementFormat === 'latex' ? (
        <pre>{statement}</pre>
      ) : (
        <Markdown class="stack" text={statement} files={statementFiles} />
      )}
      {handouts.length > 0 && (
        <>
          <h2>Files</h2>
          <div class="row">
            {handouts.map(([name, content]) => (
              <Save key={name} name={name} content={content} />
            ))}
          </div>
        </>
      )}
      {!groups.every(({ name }) => statement.includes(groupName(name))) && <Marks groups={groups} />}
      {samples.map((sample) => (
        <Sample key={sample.name} sample={sample} exercise={exercise} />
      ))}
    </article>
  );
}
