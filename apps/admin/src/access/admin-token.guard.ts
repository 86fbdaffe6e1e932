import { hash, timingSafeEqual } from 'node:crypto';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { bearerToken, ProblemError } from '@probectl/service';
import { AdminConfig } from '../admin-config.ts';

/** The token comes from the environment, since admin is needed most when no database answers. */
@Injectable()
export class AdminTokenGuard implements CanActivate {
  constructor(private readonly config: AdminConfig) {}

  canActivate(context: ExecutionContext): boolean {
    const given = bearerToken(context.switchToHttp().getRequest());
    const digest = (token: string): Buffer => hash('sha256', token, 'buffer');
    if (timingSafeEqual(digest(given), digest(this.config.token))) return true;
    throw new ProblemError(
      401,
      'unauthorized',
      "The token is not this admin's PROBECTL_ADMIN_TOKEN.",
    );
  }
}
