/** What the compiler and Check have to say of a program that runs. It is folded away, so the output stays in sight. */
import { plural } from '../ui/format.ts';
import { Scroller } from '../ui/scroller.tsx';
import { type JobState, warningsText } from './use-job.ts';

function Folded({ title, text }: { title: string; text: string }) {
  return (
    <details class="warnings">
      <summary>{title}</summary>
      <Scroller label={title}>
        <pre>{text.trimEnd()}</pre>
      </Scroller>
    </details>
  );
}

export function Warnings({ diagnostics, result }: JobState) {
  const found = result?.warnings ?? [];
  const count = diagnostics?.match(/^(\S[^\n]*: )?warning: /gm)?.length;
  return (
    <>
      {diagnostics && (
        <Folded
          title={`The compiler gave ${count ? plural(count, 'warning') : 'a note'}`}
          text={diagnostics}
        />
      )}
      {found.length > 0 && (
        <Folded
          title={`Check gave ${plural(found.length, 'warning')}: ${found[0]?.report.summary}`}
          text={warningsText(found)}
        />
      )}
    </>
  );
}
