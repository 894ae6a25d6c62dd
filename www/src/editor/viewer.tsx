/** A project's files: a bar that chooses one, and that file's contents. */
import './project.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Select } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { asText, type Bytes, bytesOf, MAX_TEXT_BYTES } from './attachments.ts';
import { Code } from './code.tsx';
import type { Attachment, Draft } from './draft.ts';
import { isFolder, pathsOf, syntaxOf } from './files.ts';
import type { Mark } from './marks.ts';
import { Preview } from './preview.tsx';

interface Place {
  draft: Draft;
  path: string;
  marks?: readonly Mark[] | undefined;
}

/** `children` end the bar. */
export function FileBar({
  draft,
  path,
  marks = [],
  onChoose,
  children,
}: Place & { onChoose(path: string): void; children?: ComponentChildren }) {
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const chosen = list.current?.querySelector<HTMLElement>('[aria-current]');
    if (chosen) list.current?.scrollTo({ top: chosen.offsetTop - chosen.offsetHeight });
  }, [path]);
  const paths = pathsOf(draft);
  const severity = (each: string) =>
    ['error', 'warning'].find((level) => marks.some((mark) => mark.file === each && mark.severity === level));
  return (
    <div class="file-bar">
      <nav aria-label="Files" ref={list}>
        {paths.map((each) => (
          <button
            key={each}
            type="button"
            class={severity(each)}
            aria-current={each === path || undefined}
            title={each === draft.main ? 'The program starts in this file' : undefined}
            onClick={() => onChoose(each)}
          >
            {each === draft.main && paths.length > 1 && <Icon name="play" />}
            {each}
          </button>
        ))}
      </nav>
      {children}
    </div>
  );
}

const ENCODINGS = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  gb18030: 'Chinese, simplified',
  big5: 'Chinese, traditional',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
  'utf-16le': 'UTF-16',
  'utf-16be': 'UTF-16, big-endian',
};

/** Code that is not UTF-8. Only its author knows what it is instead. */
function Undecoded({
  path,
  bytes,
  onConvert,
}: {
  path: string;
  bytes: Bytes;
  onConvert?(text: string): void;
}) {
  const [encoding, setEncoding] = useState('windows-1252');
  const text = new TextDecoder(encoding).decode(bytes);
  return (
    <>
      <Notice tone="warn">
        <div class="row">
          <p>This file is not UTF-8 text. Choose the encoding in which it reads right.</p>
          <Select label="Encoding" value={encoding} options={ENCODINGS} onChange={setEncoding} />
          {onConvert && (
            <button type="button" class="button small" onClick={() => onConvert(text)}>
              Convert it, to edit it
            </button>
          )}
        </div>
      </Notice>
      <Code label="Program" language={syntaxOf(path)} source={text} />
    </>
  );
}

function Attached({
  path,
  content,
  onConvert,
}: {
  path: string;
  content: Attachment;
  onConvert?(text: string): void;
}) {
  const { value: bytes, error } = useAsync(() => bytesOf(path, content), []);
  if (!bytes)
    return (
      <div class="preview">
        <Failure error={error} />
      </div>
    );
  if (syntaxOf(path) && bytes.length <= MAX_TEXT_BYTES && asText(bytes) === undefined)
    return <Undecoded path={path} bytes={bytes} onConvert={onConvert} />;
  return <Preview path={path} bytes={bytes} />;
}

interface Editing {
  /** Names the project, whose files each have an undo history. */
  id: string;
  onEdit(text: string): void;
  /** The file's text, in place of bytes in another encoding. */
  onConvert(text: string): void;
}

export function FileContents({ draft, path, marks, editing }: Place & { editing?: Editing }) {
  const content = draft.files[path] ?? '';
  if (isFolder(path)) return <p class="empty">This is a folder. The program can write files into it.</p>;
  if (typeof content !== 'string')
    return (
      <Attached key={path + content.sha256} path={path} content={content} onConvert={editing?.onConvert} />
    );
  return (
    <Code
      documentId={`${editing?.id ?? ''}/${path}`}
      label="Program"
      language={syntaxOf(path)}
      source={content}
      marks={marks}
      onChange={editing?.onEdit}
    />
  );
}

/** For reading only. It goes inside a card. */
export function ProjectViewer({ draft }: { draft: Draft }) {
  const [chosen, setChosen] = useState(draft.main);
  const path = Object.hasOwn(draft.files, chosen) ? chosen : draft.main;
  return (
    <>
      <FileBar draft={draft} path={path} onChoose={setChosen} />
      <FileContents draft={draft} path={path} />
    </>
  );
}
