// These also appear in infra/postgres/pg_hba.conf.
export const DATABASE = 'probectl';
export const SUPERUSER = 'postgres';
export const SERVICE_ROLE = 'probectl';
export const REPLICATION_ROLE = 'probectl_replication';
