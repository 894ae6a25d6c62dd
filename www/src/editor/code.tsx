/** CodeMirror as a component. It follows `source`, and a change that comes from there can be undone like any other. */
import './code.css';
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from '@codemirror/autocomplete';
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, forceLinting, linter, lintGutter, lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, EditorState, StateEffect, StateField, type Text } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import type { Language } from './draft.ts';
import type { Mark } from './marks.ts';
import { loadSyntax } from './syntax.ts';

interface Props {
  label: string;
  /** Names the text. Its undo history and its cursor are kept under this name while another text or view is shown. */
  documentId?: string;
  /** Without it, the text is plain. */
  language?: Language | undefined;
  source: string;
  /** Without it, the text is read-only. */
  onChange?(source: string): void;
  /** They go when the text changes, since they are about the text that ran. */
  marks?: readonly Omit<Mark, 'file'>[];
}

const setMarks = StateEffect.define<Diagnostic[]>();
const marksField = StateField.define<Diagnostic[]>({
  create: () => [],
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? [] : marks),
});

function place(doc: Text, { line, column, severity, message }: Omit<Mark, 'file'>): Diagnostic {
  const { from, to, text } = doc.line(line);
  const start = Math.min(from + (column ? column - 1 : Math.max(0, text.search(/\S/))), to);
  const word = column && text.slice(column - 1).match(/^\w+|^./)?.[0];
  return { from: start, to: word ? start + word.length : to, severity, message };
}

const reading = [
  EditorView.lineWrapping,
  lineNumbers(),
  highlightSpecialChars(),
  syntaxHighlighting(classHighlighter),
];

const editing = [
  lintGutter(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false }),
  highlightActiveLine(),
  keymap.of([
    // It runs the program, which the page around the editor does.
    { key: 'Mod-Enter', run: () => true },
    { key: 'Tab', run: acceptCompletion },
    indentWithTab,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
  EditorView.contentAttributes.of({
    'aria-description': 'Tab indents. To leave the editor, press Escape and then Tab.',
  }),
  marksField,
  linter(({ state }) => state.field(marksField), {
    needsRefresh: ({ state, startState }) => state.field(marksField) !== startState.field(marksField),
  }),
];

/** Marks a change that `source` brought, which is no news to `onChange`. */
const fromOutside = Annotation.define<true>();

const BYTE_ORDER_MARK = '\ufeff';

const KEPT_FIELDS = { history: historyField };
/** The states of the documents that are not shown, as JSON. */
const hidden = new Map<string, unknown>();

/** Replaces only the part that differs, so that the cursor stays. */
function follow(editor: EditorView, source: string): void {
  const [old, text] = [editor.state.doc.toString(), editor.state.toText(source).toString()];
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
  editor.dispatch({
    changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
    annotations: [fromOutside.of(true), isolateHistory.of('full')],
  });
}

export const Code = (props: Props) => <Document key={`${props.documentId} ${props.language}`} {...props} />;

function Document({ label, documentId, language, source, onChange, marks }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const listener = useRef<(doc: Text) => void>(null);
  // A file from Windows keeps its byte order mark and its line ends, which the editor does not show.
  const mark = source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = source.slice(mark.length);
  const lineEnd = source.includes('\r\n') ? '\r\n' : '\n';
  listener.current = (doc) => onChange?.(mark + doc.sliceString(0, doc.length, lineEnd));

  useLayoutEffect(() => {
    const extensions = [
      onChange ? editing : EditorState.readOnly.of(true),
      reading,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
          listener.current?.(state.doc);
      }),
    ];
    const kept = documentId !== undefined && hidden.get(documentId);
    const state = kept
      ? EditorState.fromJSON(kept, { extensions }, KEPT_FIELDS)
      : EditorState.create({ doc: text, extensions });
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      state,
      ...(kept ? { scrollTo: EditorView.scrollIntoView(state.selection.main, { y: 'nearest' }) } : {}),
    });
    view.current = editor;
    return () => {
      if (documentId !== undefined && onChange) hidden.set(documentId, editor.state.toJSON(KEPT_FIELDS));
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    if (view.current) follow(view.current, text);
  }, [source]);

  const { error } = useAsync(async (signal) => {
    const syntax = language ? await loadSyntax(language) : [];
    if (!signal.aborted) view.current?.dispatch({ effects: StateEffect.appendConfig.of(syntax) });
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !marks) return;
    const { doc } = editor.state;
    const placed = marks.filter(({ line }) => line >= 1 && line <= doc.lines).map((mark) => place(doc, mark));
    const first = placed.find(({ severity }) => severity === 'error');
    editor.dispatch({
      effects: [
        setMarks.of(placed),
        ...(first ? [EditorView.scrollIntoView(first.from, { yMargin: 40 })] : []),
      ],
    });
    forceLinting(editor);
  }, [marks]);

  return (
    <>
      <Failure error={error} />
      <div class="code" ref={parent} />
    </>
  );
}
