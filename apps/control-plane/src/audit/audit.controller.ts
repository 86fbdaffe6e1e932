import type { Readable } from 'node:stream';
import { Controller, Query, Res } from '@nestjs/common';
import {
  auditEventSchema,
  pageQuerySchema,
  pageSchema,
  type AuditEvent,
  type Page,
  type PageQuery,
} from '@probectl/contracts';
import type { FastifyReply } from 'fastify';
import { TheCall, type Call } from '../requests/call.ts';
import { Route } from '../requests/route.ts';
import { AuditService } from './audit.service.ts';

const JSON_LINES = 'application/x-ndjson';

@Controller('v1/audit')
export class AuditController {
  constructor(private readonly audit: AuditService) {}

  @Route('GET', '', 'admin', {
    id: 'listAuditEvents',
    summary: 'List audit events, newest first',
    replies: { 200: pageSchema(auditEventSchema) },
    problems: { 400: ['invalid_cursor'] },
  })
  list(
    @TheCall() call: Call,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<AuditEvent>> {
    return this.audit.list(call, query);
  }

  @Route('GET', 'export', 'admin', {
    id: 'exportAuditEvents',
    summary: 'Stream the audit log as JSON Lines, oldest first',
    replies: { 200: auditEventSchema },
    mediaType: JSON_LINES,
    problems: { 503: ['writer_unavailable', 'write_outcome_unknown'] },
  })
  async export(
    @TheCall() call: Call,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Readable> {
    const lines = await this.audit.export(call);
    reply.type(JSON_LINES);
    return lines;
  }
}
