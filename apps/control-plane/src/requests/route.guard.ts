import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { bearerToken, ProblemError } from '@probectl/service';
import type { FastifyRequest } from 'fastify';
import { Settings } from '../settings.ts';
import { requiredRole } from './call.ts';
import { RateLimit } from './rate-limit.ts';

const PUBLIC_ROUTES = new Set<string | undefined>(['/healthz', '/readyz', '/metrics']);

/** Refuses what can be refused with no database. Tokens are verified by `Transactions`. */
@Injectable()
export class RouteGuard implements CanActivate {
  private readonly rate: RateLimit;

  constructor(settings: Settings) {
    this.rate = new RateLimit(settings.requestsPerSecond);
  }

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (PUBLIC_ROUTES.has(request.routeOptions.url)) return true;
    requiredRole(context);
    if (this.rate.admits(bearerToken(request), performance.now())) return true;
    const detail = `A token may make ${this.rate.perSecond} requests a second. Slow down.`;
    throw new ProblemError(429, 'rate_limited', detail, { retryAfterSeconds: 1 });
  }
}
