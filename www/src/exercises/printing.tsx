/** Says how to print for debugging, in a way that leaves the judged output alone. */
import type { Exercise } from './types.ts';
import type { JudgedLanguage } from './use-solution.ts';

const PRINTS: Record<JudgedLanguage, { stdout: string; stderr: string }> = {
  js: { stdout: 'console.log(…)', stderr: 'console.error(…)' },
  c: { stdout: 'printf(…)', stderr: 'fprintf(stderr, …)' },
  cpp: { stdout: 'std::cout', stderr: 'std::cerr' },
};

export const judgesStdout = ({ harnessed, outputFile }: Exercise) => !harnessed && outputFile === undefined;

export function HowToPrint({ exercise, language }: { exercise: Exercise; language: JudgedLanguage }) {
  const { stdout, stderr } = PRINTS[language];
  if (judgesStdout(exercise))
    return (
      <p>
        To debug, print with <code>{stderr}</code>, which is not judged. All that any rank prints with{' '}
        <code>{stdout}</code> counts as your answer.
      </p>
    );
  return (
    <p>
      To debug, print with <code>{stdout}</code>. It is no part of your answer here.
      {language !== 'js' && ' End each line, or it may stay in a buffer when a rank is stuck.'}
    </p>
  );
}
