import { endsTransaction } from './statement-text.ts';

test.each([
  'commit',
  ' END WORK',
  'ABORT',
  'ROLLBACK AND CHAIN',
  `PREPARE TRANSACTION 'x'`,
  'BEGIN; CREATE TABLE t (); -- done\nCOMMIT;',
  `SELECT '\\', E'\\'', "a'b", $1; /* ' */ COMMIT; SELECT ''`,
  'CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END; END',
])('%j ends a transaction', (text) => expect(endsTransaction(text)).toBe(true));

test.each([
  'ROLLBACK TO a; ROLLBACK WORK TO SAVEPOINT b',
  'SELECT CASE WHEN true THEN 1 END',
  'CREATE TEMP TABLE t () ON COMMIT DROP',
  `SELECT 'it''s; commit', E'a''\\'; commit', "; end" -- ; commit`,
  'DO $$ BEGIN PERFORM 1; END $$; DO $a$ BEGIN PERFORM $$;$$; END $a$',
  'CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END',
  'PREPARE q AS SELECT 1',
])('%j does not', (text) => expect(endsTransaction(text)).toBe(false));
