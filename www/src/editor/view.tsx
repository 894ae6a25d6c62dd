/**
 * The editor. It shows the reader's own draft or, while the address names one, an example or a shared program.
 * Those never touch the draft unasked, and nothing runs until the reader says so.
 */
import { useLayoutEffect } from 'preact/hooks';
import { type Route, rewriteRoute } from '../shell/route.ts';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { dropUnusedAttachments } from './attachments.ts';
import { type Draft, isLanguage, languages } from './draft.ts';
import { example } from './examples.ts';
import { ownSlot, usualLanguage } from './own.ts';
import type { Origin } from './project.ts';
import { decodeDraft } from './share.ts';
import { ownTitle } from './shown.ts';
import { Workbench } from './workbench.tsx';

// Where storage is blocked, there is nothing to drop.
dropUnusedAttachments().catch(() => {});

const borrowed = (kind: Origin['kind'], id: string, title: string, original: Draft): Origin => ({
  kind,
  key: `borrowed:${id}`,
  place: 'sessionStorage',
  title,
  original,
});

function Refusal({ error }: { error: unknown }) {
  return (
    <div class="page narrow">
      <Failure error={error} />
      {error !== undefined && <a href="#/editor">Go to my draft</a>}
    </div>
  );
}

function Linked({ code }: { code: string }) {
  const { value, error } = useAsync(() => decodeDraft(code), []);
  if (!value) return <Refusal error={error} />;
  return <Workbench origin={borrowed('link', code, `Shared ${languages[value.language]} program`, value)} />;
}

export function View({ item, query }: Route) {
  const [code, named] = [query.get('program'), query.get('language')];
  const language = isLanguage(named) ? named : usualLanguage();
  // With the language in its address, a tab reloads as it was, whatever another has chosen since.
  useLayoutEffect(() => {
    if (code === null && !item && named !== language)
      rewriteRoute({ query: new URLSearchParams({ ...Object.fromEntries(query), language }) });
  });
  if (code !== null) return <Linked key={code} code={code} />;
  if (!item) return <Workbench origin={{ ...ownSlot(language), kind: 'own', title: ownTitle(language) }} />;
  const original = example(item);
  if (!original) return <Refusal error={`There is no example called ${item}.`} />;
  return <Workbench origin={borrowed('example', item, item, original)} />;
}
