/** The command's standard output and error: no write to them fails in silence. */
import { fstatSync, writeFileSync } from 'node:fs';
import { TuttiError } from '../error.ts';
import { printFailure } from './report.ts';

/** What a shell reports for a program that SIGPIPE has ended. */
const BROKEN_PIPE_STATUS = 141;

export function exitOnWriteErrors(): void {
  const streams = { 'standard output': process.stdout, 'standard error': process.stderr };
  for (const [name, stream] of Object.entries(streams)) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // `tutti run ... | head` ends quietly, as a native program does.
      if (error.code === 'EPIPE') process.exit(BROKEN_PIPE_STATUS);
      printFailure(new TuttiError('invalid-argument', `cannot write ${name}: ${error.message}`));
      process.exit();
    });
    if (!fstatSync(stream.fd).isFile()) continue;
    // Node's own drops the rest of a chunk of which only the start fits on the disk.
    stream._write = (chunk, _encoding, done) => {
      try {
        writeFileSync(stream.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
}

/** Says on a terminal what the command is busy with, in place of what it said last. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}
