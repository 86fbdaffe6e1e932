import { checkFieldsSchema, toResult, type Check, type Result } from '@probectl/contracts';
import { AddressGuard, prepareProbe, secretsFrom } from '@probectl/probes';
import pMap from 'p-map';
import { checked } from '../command/checked.ts';
import { EXIT, usageError } from '../command/failure.ts';
import { resultTable } from '../status/result-table.ts';
import { tally } from '../status/status-table.ts';
import { note, report } from '../terminal/output.ts';
import { count, shellWord } from '../terminal/text.ts';
import { checkOfUrl } from './url-check.ts';

export interface ProbeOptions {
  readonly file?: readonly string[];
  readonly timeout?: string;
  readonly concurrency: number;
}

export async function probe(urls: readonly string[], options: ProbeOptions): Promise<void> {
  const timeout = checked('--timeout', checkFieldsSchema.shape.timeout, options.timeout);
  const checks = await checksToRun(urls, options.file ?? []);
  if (checks.length > options.concurrency) {
    note(`Running ${count(checks.length, 'check')}, ${options.concurrency} at a time.`);
  }

  // Whoever runs this can already reach what this machine can, so no address is refused.
  const context = { guard: AddressGuard.unrestricted(), secrets: secretsFrom(process.env) };
  const runOnce = async (check: Check): Promise<Result> => {
    const run = prepareProbe(timeout ? { ...check, timeout } : check, context);
    const slot_ms = Date.now();
    // Each probe has its own deadline, and Ctrl-C ends the process.
    const outcome = await run(new AbortController().signal);
    return toResult(check.name, { location: 'local', agent: 'cli', slot_ms, outcome });
  };
  const results = await pMap(checks, runOnce, { concurrency: options.concurrency });

  if (results.some(({ ok }) => !ok)) process.exitCode = EXIT.failed;
  report({ results }, () => [
    resultTable(results, [['CHECK', ({ check }) => check]]),
    ...(results.length > 1 ? ['', tally('check', results)] : []),
  ]);
}

async function checksToRun(urls: readonly string[], given: readonly string[]): Promise<Check[]> {
  // -f takes every word after it, URLs included.
  const isUrl = (word: string): boolean => /^[a-z]+:\/\//i.test(word);
  const files = given.filter((word) => !isUrl(word));
  const checks = [...urls, ...given.filter(isUrl)].map((url, index, all) => {
    if (!isUrl(url) && /\.(?:ya?ml|json)$/i.test(url) && !/[@?]/.test(url)) {
      throw usageError(
        `To run a check file, put -f before it: \`probectl probe -f ${shellWord(url)}\``,
      );
    }
    return checkOfUrl(url, all.length > 1 ? `URL ${index + 1}` : 'The URL');
  });
  if (files.length > 0) {
    const { loadCheckFiles } = await import('../check-files/load.ts');
    checks.push(...(await loadCheckFiles(files)).checks);
  }
  if (checks.length > 0) return checks;
  throw usageError(
    files.length > 0
      ? 'The files list no checks, so there is nothing to probe.'
      : 'Give a URL or a file, as in `probectl probe https://shop.example` or `probectl probe -f checks.yaml`.',
  );
}
