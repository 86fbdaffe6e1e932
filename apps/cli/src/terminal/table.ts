import stringWidth from 'string-width';
import textTable from 'text-table';
import { oneLine, paint, Rendered, type Span } from './text.ts';

/** Aligned columns under a heading. A cell with no value shows as a dash. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly (Span | null | undefined)[])[],
): Rendered {
  const cells = [headings.map((heading) => paint('bold', heading)), ...rows].map((row) =>
    row.map((cell) => (cell instanceof Rendered ? cell.text : oneLine(cell ?? '-'))),
  );
  // The last column needs no padding, and one long reason would otherwise pad every row to match.
  const padded = cells.map((row) => [...row.slice(0, -1), '|']);
  const lines = textTable(padded, { stringLength: stringWidth }).split('\n');
  return new Rendered(
    lines.map((line, row) => `${line.slice(0, -1)}${cells[row]?.at(-1)}`.trimEnd()).join('\n'),
  );
}
