import { Body, Controller, HttpCode, Post, UseGuards } from '@nestjs/common';
import { batchSchema, LIMITS, RESULTS_PATH, type BatchReceipt } from '@probectl/contracts';
import { BodyLimit } from '@probectl/service';
import { AgentGuard, Calling, type AgentCall } from '../agents/agent.guard.ts';
import { IngestMetrics } from '../metrics.ts';
import { Settings } from '../settings.ts';
import { ResultsStream } from '../stream/results-stream.ts';
import { judgeResult, judgeUnlisted, type Verdict } from './judge.ts';

@Controller()
@UseGuards(AgentGuard)
export class ResultsController {
  constructor(
    private readonly stream: ResultsStream,
    private readonly settings: Settings,
    private readonly metrics: IngestMetrics,
  ) {}

  @Post(RESULTS_PATH)
  @HttpCode(202)
  @BodyLimit(LIMITS.batchBytes)
  async take(
    @Calling() call: AgentCall,
    @Body({ schema: batchSchema }) batch: { results: unknown[] },
  ): Promise<BatchReceipt> {
    const verdicts = await this.#judge(call, batch.results);
    const results = verdicts.flatMap((one) => (one.kind === 'accepted' ? [one.result] : []));
    const rejected = verdicts.flatMap((one, index) =>
      one.kind === 'rejected' ? [{ index, code: one.code, message: one.message }] : [],
    );
    if (results.length > 0) {
      const { id, tenantId, name, location } = call.agent;
      const reporter = { agent_id: id, agent: name, location };
      await this.stream.publish({ format: 1, tenant_id: tenantId, reporter, results });
    }
    this.metrics.accepted.inc(results.length);
    for (const { code } of rejected) this.metrics.rejected.inc({ reason: code });
    return { accepted: results.length, rejected };
  }

  async #judge({ agent, tenant }: AgentCall, inputs: unknown[]): Promise<Verdict[]> {
    const at = { nowMs: Date.now(), retentionMs: this.settings.retentionMs };
    const verdicts = inputs.map((input) => judgeResult(input, at));
    const listed = tenant.listFor(agent.location)?.checkIds;
    const isUnlisted = (one: Verdict): one is Verdict & { kind: 'accepted' } =>
      one.kind === 'accepted' && !listed?.has(one.result.check_id);
    if (!verdicts.some(isUnlisted)) return verdicts;
    const catalog = await tenant.catalog.read();
    return verdicts.map((one) =>
      isUnlisted(one) ? judgeUnlisted(one.result, agent.location, catalog) : one,
    );
  }
}
