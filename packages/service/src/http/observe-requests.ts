import {
  context,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import type { FastifyInstance } from 'fastify';
import { Histogram, type Registry } from 'prom-client';
import { isHealthRoute } from '../health/routes.ts';
import type { Logger } from '../logging/logger.ts';
import { tracer } from '../tracing/spans.ts';

/** The status that nginx made the custom for a client that left first. */
const CLIENT_LEFT = 499;

/** Metrics, a span and a debug line for each request. They name its route, never its URL. */
export function observeRequests(
  fastify: FastifyInstance,
  registry: Registry,
  logger: Logger,
): void {
  const durations = new Histogram({
    name: 'probectl_http_request_duration_seconds',
    help: 'Time to answer HTTP requests',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30],
    registers: [registry],
  });

  fastify.addHook('onRequest', (request, reply, done) => {
    const { method } = request;
    const route = request.routeOptions.url;
    const stopTimer = durations.startTimer();
    const parent = propagation.extract(ROOT_CONTEXT, request.headers);
    const attributes = { 'http.request.method': method, 'http.route': route };
    const name = route ? `${method} ${route}` : method;
    const span = isHealthRoute(route)
      ? undefined
      : tracer.startSpan(name, { kind: SpanKind.SERVER, attributes }, parent);

    reply.raw.once('close', () => {
      const status = reply.raw.headersSent ? reply.statusCode : CLIENT_LEFT;
      const seconds = stopTimer({ method, route: route ?? 'unmatched', status });
      logger.debug({ method, route, status, seconds }, 'Answered a request');
      span?.setAttribute('http.response.status_code', status);
      if (status >= 500) span?.setStatus({ code: SpanStatusCode.ERROR });
      span?.end();
    });
    context.with(span ? trace.setSpan(parent, span) : ROOT_CONTEXT, done);
  });
}
