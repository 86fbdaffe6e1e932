import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Product } from '@probectl/devstack';

const locate = (specifier: string): string => fileURLToPath(import.meta.resolve(specifier));

/** The programs and configuration that this CLI carries. */
export function product(): Product {
  return {
    entryPoints: {
      keeper: locate('@probectl/keeper/main'),
      controlPlane: locate('@probectl/control-plane/main'),
      ingest: locate('@probectl/ingest/main'),
      admin: locate('@probectl/admin/main'),
      agent: locate('@probectl/agent/main'),
    },
    infraDir: dirname(locate('@probectl/infra/package.json')),
  };
}
