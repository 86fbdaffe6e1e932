import {
  context,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  type Context,
  type SpanOptions,
} from '@opentelemetry/api';

export const tracer = trace.getTracer('probectl');

/** Runs `work` in a child span, or in none when `parent` has none: background work starts no trace. */
export function inChildSpan<T>(
  parent: Context,
  name: string,
  options: SpanOptions,
  work: () => Promise<T>,
): Promise<T> {
  if (!trace.getSpanContext(parent)) return context.with(parent, work);
  return tracer.startActiveSpan(name, options, parent, async (span) => {
    try {
      return await work();
    } catch (error) {
      // The type alone, since a message may quote data.
      span.setAttribute('error.type', error instanceof Error ? error.name : 'unknown');
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}

/** Detaches a loop from the request that happens to start it, whose trace would never end. */
export function untraced<T>(work: () => T): T {
  return context.with(ROOT_CONTEXT, work);
}
