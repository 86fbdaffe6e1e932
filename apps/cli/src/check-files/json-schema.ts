import { checkFileSchema } from '@probectl/contracts';
import { z } from 'zod';

/** What editors can check as one types. The loader also judges targets, bounds and fields together. */
export function checkFileJsonSchema(): object {
  return {
    ...z.toJSONSchema(checkFileSchema, { io: 'input', target: 'draft-7' }),
    patternProperties: { '^x-': { description: 'Ignored: a place to define YAML anchors' } },
  };
}
