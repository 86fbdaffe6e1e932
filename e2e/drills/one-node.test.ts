// The smallest stack, in the foreground, with nothing to monitor but itself, and traced.
import { jest } from '@jest/globals';
import { waitFor } from '@probectl/devstack/testing';
import { PROBECTL, serve, start } from './probectl.fixture.ts';
import { Stack, STACK_TIMEOUT_MS } from './stack.fixture.ts';

jest.setTimeout(STACK_TIMEOUT_MS);

let stack, collector, up;
const spans = [];

beforeAll(async () => {
  collector = await serve(async (request, response) => {
    const { resourceSpans = [] } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    for (const { resource, scopeSpans } of resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value
        .stringValue;
      spans.push(
        ...scopeSpans.flatMap((scope) => scope.spans.map((span) => ({ ...span, service }))),
      );
    }
    response.end('{}');
  });
  stack = await Stack.prepare();
  up = start(PROBECTL, ['dev', 'up', '--regions', '1', '--nodes', '1'], {
    PROBECTL_DEV_DIR: stack.dir,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '200',
  });
  const ready = async () => (await stack.refresh())?.state === 'ready';
  await waitFor('the stack', ready, { timeoutMs: STACK_TIMEOUT_MS });
});

afterAll(async () => {
  await up.stop();
  collector.stop();
});

test('it monitors its own endpoints, and says what to try next', async () => {
  await waitFor('every check to be up', async () => {
    const { items } = (await stack.api('us-east')('GET', '/v1/checks')).json;
    return items.length > 0 && items.every(({ state }) => state === 'up');
  });
  await waitFor('the welcome', () => up.output.includes('probectl status'));
  expect(up.output).not.toContain(stack.file.token);
});

test('one trace follows a request through HTTP, PostgreSQL and NATS', async () => {
  const traceId = '0af7651916cd43dd8448eb211c80319c';
  await stack.api('us-east')('GET', '/v1/checks', undefined, {
    traceparent: `00-${traceId}-b7ad6b7169203331-01`,
  });
  await waitFor('its spans', () => {
    const own = spans.filter((span) => span.traceId === traceId);
    const has = (service, attribute) =>
      own.some(
        (span) =>
          span.service.includes(service) &&
          span.attributes.some(({ key }) => key.startsWith(attribute)),
      );
    return (
      has('control-plane', 'http.route') &&
      has('control-plane', 'db.system') &&
      has('control-plane', 'messaging.system') &&
      has('ingest', 'messaging.system')
    );
  });
  expect(JSON.stringify(spans)).not.toContain(stack.file.token);
});

test('Ctrl-C leaves no process behind, not even a frozen one', async () => {
  await stack.must('dev', 'freeze', 'us-east/postgres-1');
  up.child.kill('SIGINT');
  await up.exited;
  expect(await stack.processes()).toEqual([]);
});
