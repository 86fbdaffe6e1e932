import { setMaxListeners } from 'node:events';
import type { FastifyInstance } from 'fastify';
import { isHealthRoute } from '../health/routes.ts';
import { ProblemError } from '../problems/problem-error.ts';
import { sendProblem } from '../problems/problem.filter.ts';
import { untilAborted } from './until-aborted.ts';

/** The first step of stopping: refuse new requests, and let those under way finish. */
export class Drain {
  readonly #begun = new AbortController();
  readonly #idle = Promise.withResolvers<void>();
  #inFlight = 0;

  /** Aborts when the service begins to stop. A long poll answers at once when it does. */
  readonly signal: AbortSignal = this.#begun.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  watch(fastify: FastifyInstance): void {
    fastify.addHook('onRequest', (request, reply, done) => {
      if (isHealthRoute(request.routeOptions.url)) return done();
      if (this.signal.aborted) {
        const detail = 'This server is stopping and did nothing. Try again, or use another.';
        reply.header('connection', 'close');
        sendProblem(reply, new ProblemError(503, 'draining', detail, { retryAfterSeconds: 1 }));
        return;
      }
      this.#inFlight++;
      reply.raw.once('close', () => {
        if (--this.#inFlight === 0 && this.signal.aborted) this.#idle.resolve();
      });
      done();
    });
  }

  /** Resolves to how many requests were still under way at the deadline. */
  async run(deadline: AbortSignal): Promise<number> {
    this.#begun.abort();
    if (this.#inFlight > 0) await untilAborted(this.#idle.promise, deadline).catch(() => undefined);
    return this.#inFlight;
  }
}
