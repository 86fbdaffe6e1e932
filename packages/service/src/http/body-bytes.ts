import type { FastifyRequest } from 'fastify';

const sizes = new WeakMap<FastifyRequest, number>();

export function noteBodyBytes(request: FastifyRequest, bytes: number): void {
  sizes.set(request, bytes);
}

/** The size of a request's body as it was read: a chunked one declares none. */
export function bodyBytes(request: FastifyRequest): number {
  return sizes.get(request) ?? 0;
}
