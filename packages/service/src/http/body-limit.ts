import type { INestApplicationContext, Type } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { LIMITS } from '@probectl/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';

/** A provider that decides, from the headers alone, who may send a large body. */
export interface BodyGate {
  /** Throws to refuse. The route's guards still run afterwards. */
  admit(request: FastifyRequest): Promise<unknown>;
}

interface BodyRule {
  readonly bodyRule?: { readonly bytes: number; readonly gate?: Type<BodyGate> };
}

/**
 * Sets a route's own limit. Guards run only once the body is in memory, so a limit above
 * `LIMITS.requestBytes` needs a gate, which is asked before a body that may pass that is read.
 */
export function BodyLimit(bytes: number, gate?: Type<BodyGate>): MethodDecorator {
  if (bytes > LIMITS.requestBytes && !gate) throw new TypeError('A raised BodyLimit needs a gate');
  return RouteConfig({ bodyRule: { bytes, gate } } satisfies BodyRule);
}

export function enforceBodyLimits(fastify: FastifyInstance, app: INestApplicationContext): void {
  fastify.addHook('onRoute', (route) => {
    const rule = (route.config as BodyRule | undefined)?.bodyRule;
    if (!rule) return;
    route.bodyLimit = rule.bytes;
    const { gate } = rule;
    if (!gate) return;
    route.preParsing = async (request) => {
      const declaredBytes = Number(request.headers['content-length'] ?? Infinity);
      if (declaredBytes > LIMITS.requestBytes) await app.get(gate).admit(request);
    };
  });
}
