const STEP = /\.([\p{L}\p{N}_@$-]+)|\[(-?\d{1,9})\]|\["([^"]*)"\]|\['([^']*)'\]/uy;

/**
 * The steps of a JSON path that names one value: `$.a.b`, `$.items[0]`, `$.items[-1]`,
 * `$["a key"]`. Undefined for anything else, wildcards and filters included.
 */
export function parseJsonPath(path: string): (string | number)[] | undefined {
  if (!path.startsWith('$')) return undefined;
  const steps: (string | number)[] = [];
  STEP.lastIndex = 1;
  while (STEP.lastIndex < path.length) {
    const match = STEP.exec(path);
    if (!match) return undefined;
    steps.push(match[1] ?? match[3] ?? match[4] ?? Number(match[2]));
  }
  return steps;
}
