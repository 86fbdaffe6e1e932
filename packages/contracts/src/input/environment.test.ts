import { z } from 'zod';
import {
  commaList,
  httpUrlSchema,
  listenSchema,
  logLevelSchema,
  readEnvironment,
  secretSchema,
} from './environment.ts';

const schema = z.object({
  URLS: commaList(httpUrlSchema),
  LISTEN: listenSchema,
  LEVEL: logLevelSchema,
  SECRET: secretSchema.optional(),
});

test('reads variables as people type them, and takes a blank one as unset', () => {
  const environment = {
    URLS: 'http://a.example, http://b.example,\r',
    LISTEN: '[::1]:80',
    LEVEL: ' ',
  };
  expect(readEnvironment(schema, environment)).toEqual({
    URLS: ['http://a.example', 'http://b.example'],
    LISTEN: { host: '::1', port: 80 },
    LEVEL: 'info',
  });
});

test('lists every problem and quotes no value', () => {
  const environment = { URLS: 'http://a.example,hunter2', LEVEL: 'hunter2', SECRET: 'hunter2' };
  expect(() => readEnvironment(schema, environment)).toThrow(
    expect.objectContaining({
      code: 'invalid_configuration',
      message: expect.not.stringContaining('hunter2'),
      problems: [
        'URLS[1] must be an http:// or https:// URL',
        'LISTEN is required; add it',
        'LEVEL must be one of debug, info, warn, error, silent',
        expect.stringMatching(/^SECRET must be 24 to 256/),
      ],
    }),
  );
});

test.each(['8080', 'host:', 'host:65536', '::1:80'])('%s is no address to listen on', (value) => {
  expect(listenSchema.safeParse(value).success).toBe(false);
});
