import { Controller, Get, Query, UseGuards } from '@nestjs/common';
import { slugSchema, type ClusterStatus } from '@probectl/contracts';
import { z } from 'zod';
import { AdminTokenGuard } from '../access/admin-token.guard.ts';
import { StatusService } from './status.service.ts';

const querySchema = z.strictObject({ shard: slugSchema.optional() });

@Controller('v1/cluster')
@UseGuards(AdminTokenGuard)
export class StatusController {
  constructor(private readonly status: StatusService) {}

  @Get()
  read(
    @Query({ schema: querySchema }) query: z.output<typeof querySchema>,
  ): Promise<ClusterStatus> {
    return this.status.read(query.shard);
  }
}
