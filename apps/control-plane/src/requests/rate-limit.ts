import { hash } from 'node:crypto';

/** Tokens are counted before they are authenticated, so made-up ones must not grow the table. */
const TRACKED_TOKENS = 100_000;

/** Counts each token's requests to this process, a second at a time. */
export class RateLimit {
  private second = 0;
  private readonly counts = new Map<string, number>();

  constructor(readonly perSecond: number) {}

  admits(token: string, nowMs: number): boolean {
    const second = Math.floor(nowMs / 1_000);
    if (second !== this.second) this.counts.clear();
    this.second = second;
    const key = hash('sha256', token, 'base64');
    const count = (this.counts.get(key) ?? 0) + 1;
    if (count > 1 || this.counts.size < TRACKED_TOKENS) this.counts.set(key, count);
    return count <= this.perSecond;
  }
}
