import { Injectable } from '@nestjs/common';
import type { ChannelView, Page, PageQuery } from '@probectl/contracts';
import { listChannels } from '@probectl/metadata';
import { SensitiveReads } from '../audit/sensitive-reads.ts';
import type { Call } from '../requests/call.ts';
import { pageByName } from '../requests/paging.ts';

@Injectable()
export class ChannelsService {
  constructor(private readonly sensitive: SensitiveReads) {}

  async list(call: Call, query: PageQuery): Promise<Page<ChannelView>> {
    const { items, next } = await this.sensitive.read(call, 'channels', (tx, { tenantId }) =>
      pageByName('channels', query, (range) => listChannels(tx, tenantId, range)),
    );
    return {
      items: items.map(({ id, spec, createdAt }) => ({
        id,
        ...spec,
        created_at: createdAt.toISOString(),
      })),
      next,
    };
  }
}
