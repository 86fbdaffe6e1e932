import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Logger } from '../logging/logger.ts';
import { PROBLEM_CONTENT_TYPE, ProblemError } from './problem-error.ts';
import { problemOf } from './problem-of.ts';

export function sendProblem(reply: FastifyReply, problem: ProblemError): void {
  const { retryAfterSeconds } = problem.extras;
  if (retryAfterSeconds !== undefined) {
    reply.header('retry-after', Math.max(1, Math.ceil(retryAfterSeconds)));
  }
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  reply.code(problem.status).type(PROBLEM_CONTENT_TYPE).send(JSON.stringify(problem.toProblem()));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  catch(err: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { method, routeOptions } = reply.request;
    const problem = problemOf(err, routeOptions.bodyLimit);
    // Work that stops because its client left has not failed.
    const level = problem || reply.raw.destroyed ? 'debug' : 'error';
    this.#logger[level]({ err, method, route: routeOptions.url }, 'A request failed');
    if (reply.raw.headersSent) {
      reply.raw.destroy();
      return;
    }
    sendProblem(
      reply,
      problem ??
        new ProblemError(
          500,
          'internal_error',
          "Something went wrong. The server's log says what.",
        ),
    );
  }
}
