import { resultsMessageSchema } from '@probectl/contracts';
import type { ResultBatch } from '@probectl/telemetry';
import { z } from 'zod';

export type Decoded =
  | { readonly kind: 'batch'; readonly batch: ResultBatch; readonly unreadable: number }
  | { readonly kind: 'newer_format' }
  | { readonly kind: 'poison' };

const { format, results } = resultsMessageSchema.shape;
const newerSchema = z.object({ format: z.int().gt(format.value) });
const envelopeSchema = resultsMessageSchema.extend({ results: z.array(z.unknown()) });

export function decodeMessage(text: string): Decoded {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { kind: 'poison' };
  }
  const envelope = envelopeSchema.safeParse(json).data;
  if (!envelope) return { kind: newerSchema.safeParse(json).success ? 'newer_format' : 'poison' };
  const readable = envelope.results.flatMap((one) => results.element.safeParse(one).data ?? []);
  return {
    kind: 'batch',
    batch: { ...envelope, results: readable },
    unreadable: envelope.results.length - readable.length,
  };
}
