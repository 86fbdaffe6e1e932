import { pause } from '@probectl/contracts/core';

/** How long a URL has to itself before the next is asked too. */
const HEAD_START_MS = 400;
/** How long to hope for a ready server once one has answered that it is not. */
const GRACE_MS = 1_500;

export interface Search {
  readonly url: string | undefined;
  /** Those known not to answer, with the reason. One that merely lost the race is not here. */
  readonly silent: ReadonlyMap<string, string>;
}

/**
 * The first of `urls` that answers, preferring earlier ones and ready ones. A frozen server still
 * accepts connections, so only a reply counts. No credentials are sent.
 */
export async function firstAnswering(urls: readonly string[], timeoutMs: number): Promise<Search> {
  const over = new AbortController();
  const silent = new Map<string, string>();
  const found = Promise.withResolvers<string | undefined>();
  let unready: string | undefined;

  const ask = async (url: string): Promise<void> => {
    try {
      const signal = AbortSignal.any([over.signal, AbortSignal.timeout(timeoutMs)]);
      const response = await fetch(`${url}/readyz`, { signal, redirect: 'manual' });
      await response.body?.cancel();
      if (response.status < 500) return found.resolve(url);
      unready ??= url;
      void pause(GRACE_MS, over.signal).then(() => found.resolve(unready));
    } catch (error) {
      if (!over.signal.aborted) silent.set(url, describeNetworkError(error));
    }
  };
  const askInTurn = async (): Promise<void> => {
    const asking: Promise<void>[] = [];
    for (const url of urls) {
      if (over.signal.aborted) return;
      asking.push(ask(url));
      await Promise.race([asking.at(-1), pause(HEAD_START_MS, over.signal)]);
    }
    await Promise.all(asking);
    found.resolve(unready);
  };

  void askInTurn();
  const url = await found.promise;
  over.abort();
  return { url, silent };
}

export function describeNetworkError(error: unknown): string {
  const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  if (name === 'TimeoutError') return 'no answer in time';
  if (cause?.code === 'ECONNREFUSED') return 'connection refused';
  if (cause?.code === 'ENOTFOUND') return 'no such host';
  return cause?.message || cause?.code || message;
}
