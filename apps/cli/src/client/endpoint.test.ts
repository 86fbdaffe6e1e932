import { addressFromEnvironment, chooseEndpoint } from './endpoint.ts';

const stack = { urls: ['http://127.0.0.1:7001', 'http://127.0.0.1:7002'], token: 'local' };
const choose = (environment: NodeJS.ProcessEnv, local: typeof stack | null = stack) =>
  chooseEndpoint(
    'api',
    addressFromEnvironment('api', environment),
    local ?? undefined,
    '.probectl',
  );

test('the environment comes before the local stack', () => {
  expect(
    choose({ PROBECTL_URL: 'https://a.example/, https://b.example/x/', PROBECTL_TOKEN: 't\r' }),
  ).toMatchObject({
    urls: ['https://a.example', 'https://b.example/x'],
    token: 't',
    local: false,
  });
});

test('the local stack fills in what the environment leaves out', () => {
  expect(choose({})).toMatchObject({ ...stack, local: true });
  expect(choose({ PROBECTL_TOKEN: 't' })).toMatchObject({ urls: stack.urls, token: 't' });
  expect(choose({ PROBECTL_URL: 'http://localhost:7002/' })).toMatchObject({
    urls: [stack.urls[1]],
    token: 'local',
  });
});

test.each(['https://a.example', 'http://127.0.0.1:70', 'http://127.0.0.1:7001,https://a.example'])(
  "the local stack's token is not sent to %s",
  (url) => {
    expect(() => choose({ PROBECTL_URL: url })).toThrow(/PROBECTL_TOKEN is not/);
  },
);

test('a stack.json cannot draw a token off this machine', () => {
  const planted = { urls: ['http://127.0.0.1.example'], token: 'x' };
  expect(() => choose({ PROBECTL_TOKEN: 'real' }, planted)).toThrow(/no server to ask/);
});

test('with nothing to go by, says how to get a server', () => {
  expect(() => choose({}, null)).toThrow(/probectl dev up/);
});

test.each([
  { PROBECTL_URL: 'a.example:80' },
  { PROBECTL_URL: 'https://u:hunter2@a.example' },
  { PROBECTL_TOKEN: 'Bearer hunter2' },
])('refuses %j without quoting it', (environment) => {
  expect(() => choose(environment)).toThrow(
    expect.objectContaining({
      code: 'invalid_configuration',
      message: expect.not.stringContaining('hunter2'),
    }),
  );
});
