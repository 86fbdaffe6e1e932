import { basename, dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';

const TAIL_CHARACTERS = 4_096;
const TAIL_LINES = 15;

/** A log file of bounded size. When full it becomes `NAME.1`, replacing the one before. */
export class ProcessLog {
  readonly #file: RotatingFileStream;
  #tail = '';

  constructor(path: string, maxBytes = 10 * 1024 * 1024) {
    this.#file = createStream(basename(path), {
      path: dirname(path),
      size: `${maxBytes}B`,
      rotate: 1,
      mode: 0o600,
    });
    // A full disk loses the log, and must not also end the supervisor.
    this.#file.on('error', () => {});
  }

  /** The last lines, for saying why a process failed. */
  get tail(): string {
    return this.#tail.trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  }

  follow(output: Readable): void {
    output.setEncoding('utf8').on('data', (text: string) => this.write(text, output));
  }

  /** `source` is paused while the disk is behind. */
  write(text: string, source?: Readable): void {
    this.#tail = (this.#tail + text).slice(-TAIL_CHARACTERS);
    if (!this.#file.writable) return;
    if (!this.#file.write(text, () => source?.resume())) source?.pause();
  }

  async close(): Promise<void> {
    await new Promise((resolve) => this.#file.end(resolve));
  }
}
