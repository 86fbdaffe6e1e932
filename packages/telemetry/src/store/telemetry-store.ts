import type { QueryReply, QueryRequest, ReportedResult, Reporter } from '@probectl/contracts';

export interface ResultBatch {
  readonly tenant_id: string;
  readonly reporter: Reporter;
  readonly results: readonly ReportedResult[];
}

/**
 * One region's results. A query sees one tenant only, costs the same however long the history, and
 * has a reply whose JSON fits `LIMITS.queryReplyBytes`. `store-suite.fixture.ts` holds the rules.
 */
export interface TelemetryStore {
  /** Resolves once the batch is durable. A (check, agent, slot) counts once, however often it comes. */
  append(batch: ResultBatch): Promise<void>;
  latest(tenantId: string, request: QueryRequest<'latest'>): Promise<QueryReply<'latest'>>;
  history(tenantId: string, request: QueryRequest<'history'>): Promise<QueryReply<'history'>>;
  agents(tenantId: string, request: QueryRequest<'agents'>): Promise<QueryReply<'agents'>>;
  /** One bounded step of deleting the slots before `beforeMs`. Call it again while `more`. */
  prune(beforeMs: number): Promise<{ more: boolean }>;
  close(): Promise<void>;
}
