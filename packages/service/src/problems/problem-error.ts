import { STATUS_CODES } from 'node:http';
import type { Problem } from '@probectl/contracts';

export const PROBLEM_CONTENT_TYPE = 'application/problem+json; charset=utf-8';

export interface ProblemExtras extends Pick<Problem, 'reason' | 'errors'> {
  /** Sent as `Retry-After`. */
  readonly retryAfterSeconds?: number;
  /** For the log only. */
  readonly cause?: unknown;
}

/** Throw one to answer with an RFC 9457 problem. The caller sees `detail`: say what to do next. */
export class ProblemError extends Error {
  override readonly name = 'ProblemError';
  readonly status: number;
  readonly code: string;
  readonly extras: ProblemExtras;

  constructor(status: number, code: string, detail: string, extras: ProblemExtras = {}) {
    super(detail, { cause: extras.cause });
    this.status = status;
    this.code = code;
    this.extras = extras;
  }

  toProblem(): Problem {
    return {
      type: 'about:blank',
      title: STATUS_CODES[this.status] ?? 'Error',
      status: this.status,
      code: this.code,
      detail: this.message,
      reason: this.extras.reason,
      errors: this.extras.errors,
    };
  }
}
