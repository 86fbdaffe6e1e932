import { createLogger } from './logger.ts';

test('keeps credentials out of the log, and the line valid JSON', () => {
  const lines: string[] = [];
  const logger = createLogger(
    { service: 'test', region: 'us-east', level: 'info' },
    { write: (line) => lines.push(line) },
  );
  const err = Object.assign(new Error('no route to postgres://u:hunter2@x@127.0.0.1/db'), {
    code: '28P01',
    detail: 'Key (hash)=(hunter2)',
  });
  const headers = { authorization: 'Basic hunter2' };
  logger.error({ err, token: 'hunter2', headers }, 'sent "Bearer hunter2hunter2"');
  expect(lines.join()).not.toContain('hunter2');
  expect(JSON.parse(lines[0])).toMatchObject({
    level: 'error',
    region: 'us-east',
    err: { code: '28P01', message: 'no route to postgres://(hidden)@127.0.0.1/db' },
  });
});
