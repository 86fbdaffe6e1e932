import { createParamDecorator } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Aborts if the client goes away before it has its answer. */
export function clientSignal({ raw }: FastifyReply): AbortSignal {
  if (raw.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  raw.once('close', () => {
    if (!raw.writableEnded) controller.abort();
  });
  return controller.signal;
}

/** `@ClientSignal() signal: AbortSignal` */
export const ClientSignal = createParamDecorator((_: unknown, context) =>
  clientSignal(context.switchToHttp().getResponse()),
);
