import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import { haProblem } from '@probectl/ha-nest';
import { BusUnavailableError } from '../bus/bus-unavailable-error.ts';
import { ProblemError } from './problem-error.ts';

/** What the caller is told about `error`, or undefined if it is a fault of ours. */
export function problemOf(error: unknown, bodyLimitBytes: number): ProblemError | undefined {
  if (error instanceof ProblemError) return error;
  const ha = haProblem(error);
  if (ha) {
    const { reason, retryAfterSeconds } = ha;
    return new ProblemError(ha.status, ha.code, ha.detail, { reason, retryAfterSeconds });
  }
  if (error instanceof BusUnavailableError) {
    return new ProblemError(503, error.code, 'The message bus is unavailable. Try again shortly.', {
      retryAfterSeconds: 1,
    });
  }
  if (!(error instanceof HttpException) || error.getStatus() >= 500) return undefined;
  const status = error.getStatus();
  switch (status) {
    case 404:
      return new ProblemError(404, 'not_found', 'No route has this method and path. Check both.');
    case 413:
      return new ProblemError(
        413,
        'body_too_large',
        `The body is over this route's limit of ${bodyLimitBytes} bytes. Send less at a time.`,
      );
    case 415:
      return new ProblemError(
        415,
        'unsupported_media_type',
        'Send the body as JSON, with "Content-Type: application/json".',
      );
    default: {
      const code = (STATUS_CODES[status] ?? 'error').toLowerCase().replace(/\W+/g, '_');
      return new ProblemError(status, code, error.message);
    }
  }
}
