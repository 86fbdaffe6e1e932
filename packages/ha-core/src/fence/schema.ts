import pg from 'pg';
import { MAX_ANCESTORS } from './term.ts';

export const SCHEMA_VERSION = 1;

export interface FenceOptions {
  readonly shard: string;
  /** Where the primary is now. */
  readonly region: string;
  /**
   * True when whoever promotes a node also calls `cluster_promote`, as keepers do. False (the
   * default) when Patroni or a cloud service moves the writer, and services raise the epoch.
   */
  readonly managed?: boolean;
  /** The role that services connect as, if it is not the one running this. */
  readonly serviceRole?: string;
}

/** `pg_control_checkpoint()` lags a promotion; the name of the current WAL file does not. */
const TIMELINE = `('x' || left(pg_walfile_name(pg_current_wal_insert_lsn()), 8))::bit(32)::bigint`;
const SYSTEM_IDENTIFIER = '(SELECT system_identifier FROM pg_control_system())';

const TABLES = `
CREATE TABLE public.cluster_state (
  only_row          boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  schema_version    integer NOT NULL,
  shard             text NOT NULL,
  shard_id          uuid NOT NULL DEFAULT gen_random_uuid(),
  epoch             bigint NOT NULL DEFAULT 1,
  term              uuid NOT NULL DEFAULT gen_random_uuid(),
  ancestors         uuid[] NOT NULL DEFAULT '{}',
  system_identifier bigint NOT NULL,
  timeline          bigint NOT NULL,
  mode              text NOT NULL DEFAULT 'open' CHECK (mode IN ('open', 'switching', 'closed')),
  managed           boolean NOT NULL,
  writer_region     text NOT NULL,
  promoted_at       timestamptz NOT NULL DEFAULT now(),
  promoted_by       text NOT NULL DEFAULT session_user,
  promotion_reason  text
);

-- Always empty. Writes lock it in ROW SHARE mode and promotions in EXCLUSIVE mode. It is a table of
-- its own because locking needs a write privilege, which services must not have on cluster_state.
CREATE TABLE public.cluster_barrier ();

CREATE TABLE public.cluster_leases (
  name        text PRIMARY KEY,
  term        bigint NOT NULL,
  epoch       bigint NOT NULL,
  holder      text NOT NULL,
  acquired_at timestamptz NOT NULL
);

CREATE TABLE public.cluster_watermarks (
  epoch      bigint NOT NULL,
  tick       bigint NOT NULL,
  written_at timestamptz NOT NULL,
  lsn        pg_lsn NOT NULL,
  PRIMARY KEY (epoch, tick)
);`;

const GATE = `
-- Everything that a transaction's right to proceed depends on, as one short text: while it reads the
-- same, so does the verdict. Given a timeout, it also sets up the calling transaction, with settings
-- that end with it and so are safe behind a pooler.
CREATE FUNCTION public.cluster_gate(timeout_ms integer DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE AS $gate$
DECLARE
  standby_names text := current_setting('synchronous_standby_names');
  timeline bigint := 0;
  senders text := '0|0';
  ignored text;
BEGIN
  IF timeout_ms IS NOT NULL THEN
    -- A commit whose wait for a standby is cut short says so only in a warning.
    ignored := set_config('statement_timeout', timeout_ms::text, true)
      || set_config('idle_in_transaction_session_timeout', timeout_ms::text, true)
      || set_config('client_min_messages', 'warning', true);
    IF current_setting('synchronous_commit') IN ('off', 'local', 'remote_write') THEN
      ignored := set_config('synchronous_commit', 'on', true);
    END IF;
  END IF;
  IF NOT pg_is_in_recovery() THEN
    timeline := ${TIMELINE};
    IF standby_names <> '' THEN
      -- Without pg_monitor sync_state is null, and any standby may be the synchronous one.
      SELECT count(*) || '|' || count(*) FILTER (WHERE coalesce(sync_state, 'sync') IN ('sync', 'quorum'))
        INTO senders FROM pg_stat_get_wal_senders();
    END IF;
  END IF;
  RETURN (
    SELECT concat_ws('|', s.term, s.xmin, date_part('epoch', pg_postmaster_start_time()), timeline,
      EXISTS (SELECT FROM pg_subscription WHERE subdbid =
        (SELECT oid FROM pg_database WHERE datname = current_database())),
      current_setting('default_transaction_read_only'), senders, standby_names)
    FROM (SELECT term, xmin FROM public.cluster_state) s);
END $gate$;`;

const PROMOTE = `
CREATE FUNCTION public.cluster_promote(
  region text,
  highest_epoch bigint DEFAULT 0,
  open boolean DEFAULT true,
  reason text DEFAULT NULL,
  actor text DEFAULT session_user,
  supersedes uuid[] DEFAULT '{}',
  expect_epoch bigint DEFAULT NULL
) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '15s' AS $promote$
DECLARE
  previous public.cluster_state;
  raised bigint;
BEGIN
  IF pg_is_in_recovery() THEN
    RAISE 'this server is a standby' USING ERRCODE = 'read_only_sql_transaction',
      HINT = 'Isolate the old primary and run pg_promote() here first.';
  END IF;
  IF coalesce(region, '') = '' THEN
    RAISE 'name the region that this server is in' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  -- Waits for the writes in flight. Every later one sees the new term.
  LOCK TABLE public.cluster_barrier IN EXCLUSIVE MODE;
  SELECT * INTO STRICT previous FROM public.cluster_state;
  IF previous.epoch <> expect_epoch THEN
    RAISE 'the epoch is %, not %', previous.epoch, expect_epoch
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;
  UPDATE public.cluster_state SET
    epoch = greatest(previous.epoch, highest_epoch) + 1,
    term = gen_random_uuid(),
    ancestors = (previous.term || supersedes || previous.ancestors)[1:${MAX_ANCESTORS}],
    system_identifier = ${SYSTEM_IDENTIFIER},
    timeline = ${TIMELINE},
    mode = CASE WHEN open THEN 'open' ELSE 'closed' END,
    writer_region = region,
    promoted_at = clock_timestamp(),
    promoted_by = actor,
    promotion_reason = reason
  RETURNING epoch INTO raised;
  RETURN raised;
END $promote$;

-- The only way for a service to raise the epoch: once, after someone else has moved the writer of
-- a shard that is not managed. Returns null when there is nothing to do.
CREATE FUNCTION public.cluster_follow_endpoint(region text, from_term uuid) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '15s' AS $follow$
BEGIN
  LOCK TABLE public.cluster_barrier IN EXCLUSIVE MODE;
  IF EXISTS (
    SELECT FROM public.cluster_state s
    WHERE NOT s.managed AND s.mode = 'open' AND s.term = from_term
      AND (s.timeline < ${TIMELINE} OR s.system_identifier <> ${SYSTEM_IDENTIFIER})
  ) THEN
    RETURN public.cluster_promote(region, reason => 'the writer endpoint moved');
  END IF;
  RETURN NULL;
END $follow$;

REVOKE ALL ON FUNCTION public.cluster_promote, public.cluster_follow_endpoint FROM PUBLIC;`;

function grants(role: string): string {
  return `
GRANT SELECT ON public.cluster_state TO ${role};
GRANT UPDATE ON public.cluster_barrier TO ${role};
GRANT SELECT, INSERT, UPDATE, DELETE ON public.cluster_leases, public.cluster_watermarks TO ${role};
GRANT EXECUTE ON FUNCTION public.cluster_follow_endpoint TO ${role};`;
}

/** The fence as one migration, for a database that does not have it. Run it in a transaction. */
export function fenceSql({ shard, region, managed = false, serviceRole }: FenceOptions): string {
  return `${TABLES}
${GATE}
${PROMOTE}

INSERT INTO public.cluster_state
  (schema_version, shard, system_identifier, timeline, managed, writer_region)
VALUES (${SCHEMA_VERSION}, ${pg.escapeLiteral(shard)}, ${SYSTEM_IDENTIFIER},
  ${TIMELINE}, ${managed}, ${pg.escapeLiteral(region)});
${serviceRole ? grants(pg.escapeIdentifier(serviceRole)) : ''}
`;
}
