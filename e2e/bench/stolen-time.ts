// A virtual machine that looks idle may still be waiting for its host, which lengthens every pause.
import { readFileSync } from 'node:fs';

/** On Linux, gives a function for the percentage of all CPU time from now on that was stolen. */
export function measureStolenTime(): (() => number) | undefined {
  if (process.platform !== 'linux') return undefined;
  const before = readTicks();
  return () => {
    const now = readTicks();
    return (100 * (now.stolen - before.stolen)) / (now.all - before.all);
  };
}

function readTicks(): { stolen: number; all: number } {
  // Steal is the eighth number. The two after it are already counted in the first two.
  const ticks = readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).slice(1).map(Number);
  return { stolen: ticks[7] ?? 0, all: ticks.reduce((sum, one) => sum + one) };
}
