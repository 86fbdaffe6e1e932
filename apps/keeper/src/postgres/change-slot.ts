import type pg from 'pg';
import type { SlotStep } from '../plan/replication.ts';

export async function changeSlot(client: pg.Client, { action, slot }: SlotStep): Promise<void> {
  const text =
    action === 'create'
      ? `SELECT pg_create_physical_replication_slot($1, immediately_reserve => true)
         WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = $1)`
      : 'SELECT pg_drop_replication_slot($1)';
  await client.query(text, [slot]);
}
