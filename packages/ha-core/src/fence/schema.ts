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
export const TIMELINE = `('x' || left(pg_walfile_name(pg_current_wal_insert_lsn()), 8))::bit(32)::bigint`;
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
  promotion_reason  text,
  -- A planned move: the next primary's cluster_name, and until when refused writes should wait.
  switching_to      text,
  switching_until   timestamptz,
  -- Set while an operator has chosen to do with these standbys in place of the usual ones.
  synchronous_override text[]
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

/**
 * The gate: rows whose text changes whenever a verdict on this server could. The xmin stands for all of
 * cluster_state, and `server` with "not in recovery" for the timeline. It runs in every transaction:
 * as one row, with concat_ws and subqueries, it measured 30 µs more, a tenth of a small write.
 */
function gateQuery(server: string): string {
  return `SELECT ${server} || xmin::text || pg_is_in_recovery()::text
      || current_setting('default_transaction_read_only') || current_setting('synchronous_standby_names') AS part
    FROM public.cluster_state
    UNION ALL SELECT oid::text FROM pg_subscription
    UNION ALL SELECT (pg_stat_get_wal_senders()).sync_state
      WHERE current_setting('synchronous_standby_names') <> ''`;
}

export const PREPARED_GATE = 'cluster_gate';

const SERVER = `(date_part('epoch', pg_postmaster_start_time()) * 1e6)::bigint || ' '`;

const GATE = `
CREATE FUNCTION public.cluster_gate() RETURNS text LANGUAGE plpgsql STABLE AS $gate$
BEGIN
  RETURN (SELECT array_to_string(array_agg(part), '|', '') FROM (${gateQuery(SERVER)}) parts);
END $gate$;

-- What a fenced transaction relies on. A commit whose wait for a standby is cut short says so only
-- in a warning. Local settings end with the transaction, and so are safe behind a pooler.
CREATE FUNCTION public.cluster_settings(timeout_ms integer, is_local boolean) RETURNS void
LANGUAGE plpgsql AS $settings$
BEGIN
  PERFORM set_config('statement_timeout', timeout_ms::text, is_local),
    set_config('idle_in_transaction_session_timeout', timeout_ms::text, is_local),
    set_config('client_min_messages', 'warning', is_local),
    set_config('synchronous_commit',
      CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, is_local);
END $settings$;

-- Does once what each transaction would otherwise repeat, which halves the fence's cost. Only if the
-- client was told this backend's own pid: a pooler makes one up, and shares the backend with others.
CREATE FUNCTION public.cluster_prepare_session(announced_pid integer, timeout_ms integer) RETURNS boolean
LANGUAGE plpgsql AS $prepare$
BEGIN
  IF announced_pid IS DISTINCT FROM pg_backend_pid() THEN RETURN false; END IF;
  PERFORM public.cluster_settings(timeout_ms, false);
  EXECUTE format($query$PREPARE ${PREPARED_GATE} AS ${gateQuery('%L')}$query$, ${SERVER});
  RETURN true;
END $prepare$;

-- Returns as soon as this server looks able to take a write, or at the timeout.
CREATE FUNCTION public.cluster_await_writable(timeout_ms integer) RETURNS boolean
LANGUAGE plpgsql AS $await$
DECLARE
  deadline timestamptz := clock_timestamp() + timeout_ms * interval '1 ms';
BEGIN
  WHILE clock_timestamp() < deadline LOOP
    IF NOT pg_is_in_recovery() THEN
      PERFORM FROM public.cluster_state WHERE mode = 'open'
        AND (current_setting('synchronous_standby_names') = '' OR EXISTS (
          SELECT FROM pg_stat_get_wal_senders() WHERE coalesce(sync_state, 'sync') IN ('sync', 'quorum')));
      IF FOUND THEN RETURN true; END IF;
    END IF;
    PERFORM pg_sleep(0.001);
  END LOOP;
  RETURN false;
END $await$;`;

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
    promotion_reason = reason,
    switching_to = NULL,
    switching_until = NULL,
    synchronous_override = NULL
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

/** Gives the role what it needs and no more, whatever the database's default privileges are. */
function grants(name: string): string {
  const role = pg.escapeIdentifier(name);
  const revoke = `BEGIN IF current_user <> ${pg.escapeLiteral(name)} THEN
    REVOKE ALL ON public.cluster_state, public.cluster_barrier FROM ${role};
    REVOKE ALL ON FUNCTION public.cluster_promote FROM ${role};
  END IF; END`;
  return `
DO ${pg.escapeLiteral(revoke)};
GRANT SELECT ON public.cluster_state TO ${role};
GRANT UPDATE ON public.cluster_barrier TO ${role};
GRANT SELECT, INSERT, UPDATE, DELETE ON public.cluster_leases, public.cluster_watermarks TO ${role};
GRANT EXECUTE ON FUNCTION public.cluster_gate, public.cluster_settings, public.cluster_prepare_session,
  public.cluster_await_writable, public.cluster_follow_endpoint TO ${role};`;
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
${serviceRole ? grants(serviceRole) : ''}
`;
}
