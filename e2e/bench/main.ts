// `npm run bench [NAME…]`. Each benchmark compares with a baseline or a peer in the same run, so run
// it on an otherwise idle machine. Exit 1 means that a target was missed.
import { cpus, totalmem } from 'node:os';
import type { Finding } from './finding.ts';

const BENCHMARKS: Record<string, () => Promise<{ run(): AsyncIterable<Finding> }>> = {
  fence: () => import('./fence.ts'),
};

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown.length > 0) {
  console.error(
    `No benchmark ${unknown.join(', ')}. There are: ${Object.keys(BENCHMARKS).join(', ')}`,
  );
  process.exit(2);
}

const memoryGib = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} ${process.arch} cores, ${memoryGib} GiB, Node ${process.versions.node}`,
);
for (const [name, load] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n== ${name}`);
  for await (const { what, measured, target } of (await load()).run()) {
    const verdict = target ? ` [target ${target.text}: ${target.met ? 'met' : 'MISSED'}]` : '';
    console.log(`${what}: ${measured}${verdict}`);
    if (target?.met === false) process.exitCode = 1;
  }
}
