import type { Gap, Write } from './writers.ts';

export interface Panel {
  readonly title: string;
  readonly writes: readonly Write[];
  readonly gap: Gap;
}

const WIDTH = 800;
const PLOT = { left: 64, right: WIDTH - 16, height: 140 };
const PANEL_HEIGHT = 190;
const TITLE_HEIGHT = 34;
const BEFORE_MS = 500;
const TICK_MS = 500;
const DECADES = ['1 ms', '10 ms', '100 ms', '1 s', '10 s'];
/** Mid tones, each with a contrast of about 4 on both white and near-black: the page's theme is unknown. */
const INK = '#767f8a';
const SERIES = ['#2f81f7', '#c26a00'];
const FAILED = '#e5484d';

/** An SVG with a dot for each write, in panels on the same axes. Time is counted from each one's gap. */
export function latencyChart(panels: readonly Panel[]): string {
  const longestMs = Math.max(...panels.map(({ gap }) => gap.lengthMs));
  const afterMs = (Math.ceil(longestMs / TICK_MS) + 1) * TICK_MS;
  const x = (ms: number): number =>
    Math.round(PLOT.left + ((ms + BEFORE_MS) / (BEFORE_MS + afterMs)) * (PLOT.right - PLOT.left));
  const y = (ms: number): number =>
    Math.round(PLOT.height * (1 - Math.log10(Math.max(1, ms)) / (DECADES.length - 1)));

  const draw = ({ title, writes, gap }: Panel, index: number): string => {
    const colour = SERIES[index % SERIES.length];
    const shown = writes
      .map((write) => ({ ...write, atMs: write.answeredMs - gap.fromMs }))
      .filter(({ atMs }) => atMs >= -BEFORE_MS && atMs <= afterMs);
    const marks = (failed: boolean, shape: string): string =>
      shown
        .filter(({ error }) => Boolean(error) === failed)
        .map(({ atMs, sentMs, answeredMs }) => `M${x(atMs)} ${y(answeredMs - sentMs)}${shape}`)
        .join('');
    const grid = DECADES.map(
      (label, decade) =>
        `<path d="M${PLOT.left} ${y(10 ** decade)}H${PLOT.right}" stroke="${INK}" opacity=".25"/>` +
        `<text x="${PLOT.left - 8}" y="${y(10 ** decade) + 4}" text-anchor="end">${label}</text>`,
    );
    const failures = writes.filter(({ error }) => error).length;
    const verdict = failures
      ? `<tspan fill="${FAILED}">${failures} failed (×)</tspan>`
      : 'none failed';
    return `<g transform="translate(0 ${index * PANEL_HEIGHT + TITLE_HEIGHT})">
<text x="${PLOT.left}" y="-12" font-size="15" font-weight="600" fill="${colour}">${title}</text>
<text x="${PLOT.right}" y="-12" font-size="15" text-anchor="end">writes paused <tspan font-weight="600" fill="${colour}">${gap.lengthMs.toFixed(0)} ms</tspan>, ${verdict}</text>
<rect x="${x(0)}" width="${x(gap.lengthMs) - x(0)}" height="${PLOT.height}" fill="${colour}" opacity=".16"/>
${grid.join('\n')}
<path d="${marks(false, 'h0')}" stroke="${colour}" stroke-width="4.5" stroke-linecap="round"/>
<path d="${marks(true, 'm-2-2l4 4m0-4l-4 4')}" stroke="${FAILED}"/>
</g>`;
  };

  const bottom = (panels.length - 1) * PANEL_HEIGHT + TITLE_HEIGHT + PLOT.height;
  const ticks = Array.from({ length: (BEFORE_MS + afterMs) / TICK_MS + 1 }, (_, tick) => {
    const ms = tick * TICK_MS - BEFORE_MS;
    return `<text x="${x(ms)}" y="${bottom + 20}" text-anchor="middle">${ms / 1_000} s</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 52}" viewBox="0 0 ${WIDTH} ${bottom + 52}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">
<title>Write latency across a planned switchover</title>
${panels.map(draw).join('\n')}
${ticks.join('\n')}
<text x="${(PLOT.left + PLOT.right) / 2}" y="${bottom + 44}" text-anchor="middle">Each dot is one write: when it was answered, and how long it took (log scale)</text>
</svg>
`;
}
