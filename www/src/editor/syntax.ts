/** What the editor knows of each language: its grammar, MPI's names and, for JavaScript, syntax errors. */
import { type CompletionSource, completeFromList, ifNotIn } from '@codemirror/autocomplete';
import { type Diagnostic, linter } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import type { Language } from './draft.ts';

const inCode = (source: CompletionSource) =>
  ifNotIn(['String', 'TemplateString', 'LineComment', 'BlockComment'], source);

async function javascript(): Promise<Extension> {
  const [{ javascript, javascriptLanguage }, { parse }, { default: members }] = await Promise.all([
    import('@codemirror/lang-javascript'),
    import('acorn'),
    import('virtual:api/js'),
  ]);
  const complete: CompletionSource = (context) => {
    const [, owner, typed = ''] =
      context.matchBefore(/\w+\.\w*/)?.text.match(/(comm|grid|mpi|types)\.(\w*)$/i) ?? [];
    if (!owner) return null;
    const options = members[owner.toLowerCase() as keyof typeof members];
    return { from: context.pos - typed.length, options, validFor: /^\w*$/ };
  };
  // Browsers say that a module has a syntax error, but not where.
  function syntaxErrors(source: string): Diagnostic[] {
    try {
      parse(source, { ecmaVersion: 'latest', sourceType: 'module' });
      return [];
    } catch (error) {
      const { pos, raisedAt, message } = error as SyntaxError & { pos: number; raisedAt: number };
      return [
        {
          from: pos,
          to: Math.max(pos, raisedAt),
          severity: 'error',
          message: message.replace(/ \(\d+:\d+\)$/, ''),
        },
      ];
    }
  }
  return [
    javascript(),
    javascriptLanguage.data.of({ autocomplete: inCode(complete) }),
    linter(({ state }) => syntaxErrors(state.doc.toString())),
  ];
}

async function c(): Promise<Extension> {
  const [{ cpp, cppLanguage }, { default: names }] = await Promise.all([
    import('@codemirror/lang-cpp'),
    import('virtual:api/c'),
  ]);
  const all = completeFromList(names);
  const complete: CompletionSource = (context) =>
    context.explicit || context.matchBefore(/\bmpi\w*/i) ? all(context) : null;
  return [cpp(), cppLanguage.data.of({ autocomplete: inCode(complete) })];
}

const python = async () => (await import('@codemirror/lang-python')).python();

export const loadSyntax = (language: Language) => ({ js: javascript, c, cpp: c, py: python })[language]();
