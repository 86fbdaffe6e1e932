import type { IncomingHttpHeaders } from 'node:http';
import { ProblemError } from '../problems/problem-error.ts';

/** The request's bearer token, unverified. @throws ProblemError, 401 `unauthorized`. */
export function bearerToken(request: { readonly headers: IncomingHttpHeaders }): string {
  const token = /^Bearer +([\w.~+/=-]{1,512})$/i.exec(request.headers.authorization ?? '')?.[1];
  if (token) return token;
  throw new ProblemError(401, 'unauthorized', 'Send a token, as "Authorization: Bearer TOKEN".');
}
