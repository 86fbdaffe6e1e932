import { HaError, WriterUnavailableError, type Refusal } from '@probectl/ha-core';

export interface HaProblem {
  readonly status: 503;
  readonly code: HaError['code'];
  readonly detail: string;
  readonly reason?: Refusal;
  readonly retryAfterSeconds: number;
}

/** How to answer one of ha-core's errors, for apps with a filter of their own. */
export function haProblem(error: HaError): HaProblem;
export function haProblem(error: unknown): HaProblem | undefined;
export function haProblem(error: unknown): HaProblem | undefined {
  if (!(error instanceof HaError)) return undefined;
  return {
    status: 503,
    code: error.code,
    detail: error.message,
    reason: error instanceof WriterUnavailableError ? error.reason : undefined,
    retryAfterSeconds: error.retryAfterSeconds,
  };
}
