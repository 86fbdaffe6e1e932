import { parseHostList } from './host-list.ts';

test('a host list gives one endpoint per host, each with the whole login', () => {
  const endpoints = parseHostList(
    'postgresql://u:p%2C@w,d@a:1, b,[::1]:3,a:1/db?application_name=x',
  );
  expect(endpoints.map(({ address }) => address)).toEqual(['a:1', 'b:5432', '::1:3']);
  for (const { config } of endpoints) {
    expect(config).toMatchObject({
      user: 'u',
      password: 'p,@w,d',
      database: 'db',
      application_name: 'x',
    });
  }
});

test.each([
  'mysql://u:hunter2@a/db',
  'postgres://u:hunter2@a:port/db',
  'postgres://u:hunter2@a,,b/db',
  'postgres://u:hunter2/x@a/db',
  'host=a password=hunter2',
])('refuses %s without repeating it', (url) => {
  expect(() => parseHostList(url)).toThrow(/^must look like postgres:(?!.*hunter2)/);
});
