import { baseUrlSchema, commaList, isLoopbackUrl, readEnvironment } from '@probectl/contracts/core';
import { z } from 'zod';
import { CommandError, EXIT } from '../command/failure.ts';
import type { Endpoint } from './client.ts';

export type Service = 'api' | 'admin';

const VARIABLES = {
  api: { url: 'PROBECTL_URL', token: 'PROBECTL_TOKEN' },
  admin: { url: 'PROBECTL_ADMIN_URL', token: 'PROBECTL_ADMIN_TOKEN' },
} as const;

/** One service of one deployment, as the environment or the local stack describes it. */
export interface Address {
  readonly urls?: readonly string[];
  readonly token?: string;
  readonly caFile?: string | undefined;
}

const tokenSchema = z.string().regex(/^[!-~]{1,4096}$/, 'must be the token alone, with no spaces');

export function addressFromEnvironment(service: Service, environment: NodeJS.ProcessEnv): Address {
  const names = VARIABLES[service];
  const shape = { [names.url]: commaList(baseUrlSchema), [names.token]: tokenSchema };
  const given = readEnvironment(z.object(shape).partial(), environment);
  return {
    urls: given[names.url] as string[] | undefined,
    token: given[names.token] as string | undefined,
  };
}

/**
 * Where to send requests, and with which token. The local stack's token goes only to the stack's
 * own URLs; and since anyone can leave a stack.json in a folder, its URLs count only on loopback.
 */
export function chooseEndpoint(
  service: Service,
  given: Address,
  stack: Address | undefined,
  stackDir: string,
): Endpoint {
  const names = VARIABLES[service];
  if (given.urls && given.token) {
    const hints = { unreachable: `Check ${names.url}.`, unauthorized: `Check ${names.token}.` };
    return { urls: [...new Set(given.urls)], token: given.token, hints, local: false };
  }

  const own = (stack?.urls ?? []).filter(isLoopbackUrl);
  const urls = given.urls?.map((url) => url.replace('//localhost:', '//127.0.0.1:')) ?? own;
  const token = given.token ?? stack?.token;
  if (given.urls && !(token && urls.every((url) => own.includes(url)))) {
    throw new CommandError(
      EXIT.invalid,
      'no_token',
      `${names.url} is set but ${names.token} is not. Set it, or unset ${names.url} to use the local stack.`,
    );
  }
  if (urls.length === 0 || !token) {
    throw new CommandError(
      EXIT.unknown,
      'no_server',
      `There is no server to ask: ${names.url} is not set, and there is no local stack in ${stackDir}.\nStart one with \`probectl dev up\`, or set ${names.url} and ${names.token}.`,
    );
  }
  const hints = {
    unreachable: 'If the local stack is stopped, start it with `probectl dev up`.',
    unauthorized: given.token
      ? `Unset ${names.token} to use the local stack's own token.`
      : `The token in ${stackDir} is no longer valid; set ${names.token} to one that is.`,
  };
  return { urls, token, hints, local: true };
}
