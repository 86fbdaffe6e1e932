import { Controller, Query } from '@nestjs/common';
import {
  channelViewSchema,
  pageQuerySchema,
  pageSchema,
  type ChannelView,
  type Page,
  type PageQuery,
} from '@probectl/contracts';
import { TheCall, type Call } from '../requests/call.ts';
import { Route } from '../requests/route.ts';
import { ChannelsService } from './channels.service.ts';

@Controller('v1/channels')
export class ChannelsController {
  constructor(private readonly channels: ChannelsService) {}

  @Route('GET', '', 'editor', {
    id: 'listChannels',
    summary: 'List channels, by name',
    replies: { 200: pageSchema(channelViewSchema) },
    problems: { 400: ['invalid_cursor'] },
  })
  list(
    @TheCall() call: Call,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<ChannelView>> {
    return this.channels.list(call, query);
  }
}
