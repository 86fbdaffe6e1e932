import { createRequire } from 'node:module';

let running: { shutdown(): Promise<void> } | undefined;

/** The SDK by itself would send to localhost:4318; we send only where we are told to. */
export function wantsTracing(environment: Record<string, string | undefined>): boolean {
  const read = (name: string): string => environment[name]?.trim().toLowerCase() ?? '';
  if (read('OTEL_SDK_DISABLED') === 'true' || read('OTEL_TRACES_EXPORTER') === 'none') return false;
  return [
    'OTEL_TRACES_EXPORTER',
    'OTEL_EXPORTER_OTLP_ENDPOINT',
    'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
  ].some(read);
}

/** Starts OpenTelemetry if the standard variables ask for it. `runService` flushes it at exit. */
export async function startTracing(name: string): Promise<void> {
  if (!wantsTracing(process.env)) return;
  process.env.OTEL_SERVICE_NAME ||= `probectl-${name}`;
  // Traces only: metrics are scraped, and logs go to standard output.
  process.env.OTEL_LOGS_EXPORTER = 'none';
  const [{ NodeSDK }, { PgInstrumentation }] = await Promise.all([
    import('@opentelemetry/sdk-node'),
    import('@opentelemetry/instrumentation-pg'),
  ]);
  const sdk = new NodeSDK({
    metricReaders: [],
    instrumentations: [
      new PgInstrumentation({ requireParentSpan: true, ignoreConnectSpans: true }),
    ],
  });
  sdk.start();
  // Instrumentation hooks `require` only. An `import` of pg then finds it already patched.
  createRequire(import.meta.resolve('@probectl/ha-core'))('pg');
  running = sdk;
}

export async function stopTracing(): Promise<void> {
  await running?.shutdown();
}
