import { wantsTracing } from './sdk.ts';

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' };

test.each([
  [{}, false],
  [{ OTEL_SERVICE_NAME: 'x', OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }, false],
  [endpoint, true],
  [{ OTEL_TRACES_EXPORTER: 'console' }, true],
  [{ ...endpoint, OTEL_TRACES_EXPORTER: 'none' }, false],
  [{ ...endpoint, OTEL_SDK_DISABLED: 'TRUE' }, false],
])('with %j, tracing is %s', (environment, wanted) => {
  expect(wantsTracing(environment)).toBe(wanted);
});
