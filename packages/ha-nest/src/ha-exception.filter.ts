import { HaError } from '@probectl/ha-core';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { haProblem } from './ha-problem.ts';

/** Answers with an RFC 9457 problem document and `Retry-After`, on Fastify or Express. */
@Catch(HaError)
export class HaExceptionFilter implements ExceptionFilter<HaError> {
  constructor(private readonly adapterHost: HttpAdapterHost) {}

  catch(error: HaError, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw error;
    const { httpAdapter } = this.adapterHost;
    const response: unknown = host.switchToHttp().getResponse();
    const { retryAfterSeconds, ...problem } = haProblem(error);
    httpAdapter.setHeader(response, 'Retry-After', String(retryAfterSeconds));
    httpAdapter.setHeader(response, 'Content-Type', 'application/problem+json');
    httpAdapter.reply(
      response,
      { type: 'about:blank', title: 'Service Unavailable', ...problem },
      problem.status,
    );
  }
}
