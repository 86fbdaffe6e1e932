import type { LoggerService } from '@nestjs/common';
import { isSpanContextValid, trace } from '@opentelemetry/api';
import { pino, stdSerializers, type DestinationStream, type Logger } from 'pino';
import { scrub } from './scrub.ts';

export type { Logger };
export const LOGGER = Symbol('Logger');

const SECRET_KEYS = ['token', 'password', 'authorization'];

export function createLogger(
  options: { service: string; region: string; level: string },
  destination?: DestinationStream,
): Logger {
  return pino(
    {
      level: options.level,
      base: { service: options.service, region: options.region, pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: describeError },
      redact: { paths: SECRET_KEYS.flatMap((key) => [key, `*.${key}`]), censor: '(hidden)' },
      hooks: { streamWrite: scrub },
      mixin: () => {
        const span = trace.getActiveSpan()?.spanContext();
        return span && isSpanContextValid(span) ? { trace_id: span.traceId } : {};
      },
    },
    destination,
  );
}

/** Named fields only: pg hangs row values, and at times its whole client, on an error. */
function describeError(error: unknown): unknown {
  if (typeof error !== 'object' || error === null) return error;
  const { type, message, code, reason, stack } = stdSerializers.err(error as Error);
  return { type, message, code, reason, stack };
}

/** Nest lists every module and route as it starts, so its ordinary messages count as debug. */
export function nestLogger(logger: Logger): LoggerService {
  const at =
    (level: 'debug' | 'warn' | 'error') =>
    (message: unknown): void =>
      logger[level](message);
  return { log: at('debug'), debug: at('debug'), warn: at('warn'), error: at('error') };
}
