import { ProblemError } from '@probectl/service';

export function unknownAgent(): ProblemError {
  const detail =
    "This is not an agent's token, or the agent was deleted. Get one with `probectl agent create`.";
  return new ProblemError(401, 'unauthorized', detail);
}

/** Never 401, which tells an agent that its token is no good. */
export function cannotVerify(why: string, cause?: unknown): ProblemError {
  const detail = `The token cannot be verified now: ${why}. Try again, or try another ingest.`;
  return new ProblemError(503, 'authentication_unavailable', detail, {
    retryAfterSeconds: 2,
    cause,
  });
}
