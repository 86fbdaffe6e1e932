import { z } from 'zod';
import { oneLine, paint, type Line, type Style } from '../terminal/text.ts';

const fieldChange = z.looseObject({
  field: z.string(),
  from: z.unknown().optional(),
  to: z.unknown().optional(),
});

export const applyReply = z.looseObject({
  dry_run: z.boolean(),
  changes: z.array(
    z.looseObject({
      kind: z.string(),
      name: z.string(),
      action: z.string(),
      fields: z.array(fieldChange).nullish(),
    }),
  ),
  unchanged: z.number(),
  warnings: z.array(z.string()).default([]),
});
export type ApplyReply = z.output<typeof applyReply>;

const ACTIONS = new Map<string, { mark: string; style: Style; done: string }>([
  ['create', { mark: '+', style: 'green', done: 'created' }],
  ['update', { mark: '~', style: 'yellow', done: 'updated' }],
  ['delete', { mark: '-', style: 'red', done: 'deleted' }],
]);

export function differenceLines({ changes, unchanged, dry_run }: ApplyReply): Line[] {
  if (changes.length === 0) return [`Nothing to change: ${unchanged} already as written.`];
  const lines = changes.flatMap(({ action, kind, name, fields }): Line[] => {
    const { mark, style } = ACTIONS.get(action) ?? { mark: action, style: 'bold' };
    return [paint(style, `${mark} ${kind} ${name}`), ...(fields ?? []).map(fieldLine)];
  });
  const totals = [...Map.groupBy(changes, ({ action }) => action)].map(([action, { length }]) =>
    dry_run ? `${length} to ${action}` : `${length} ${ACTIONS.get(action)?.done ?? action}`,
  );
  const summary = oneLine([...totals, `${unchanged} unchanged`].join(', '));
  return [...lines, '', dry_run ? `Dry run, nothing changed: ${summary}.` : `Applied: ${summary}.`];
}

function fieldLine({ field, from, to }: z.output<typeof fieldChange>): string {
  const shown = (value: unknown): string => {
    if (value === undefined) return '(not set)';
    return typeof value === 'string' && /^\S(?:.*\S)?$/.test(value) ? value : JSON.stringify(value);
  };
  return oneLine(`    ${field}: ${shown(from)} -> ${shown(to)}`);
}
