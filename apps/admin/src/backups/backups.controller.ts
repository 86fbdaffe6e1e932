import { Body, Controller, HttpCode, Post, UseGuards } from '@nestjs/common';
import {
  backupRequestSchema,
  restoreRequestSchema,
  type BackupReply,
  type BackupRequest,
  type RestoreReply,
  type RestoreRequest,
} from '@probectl/contracts';
import { AdminTokenGuard } from '../access/admin-token.guard.ts';
import { BackupsService } from './backups.service.ts';

@Controller('v1/cluster')
@UseGuards(AdminTokenGuard)
export class BackupsController {
  constructor(private readonly backups: BackupsService) {}

  @Post('backup')
  @HttpCode(200)
  backup(@Body({ schema: backupRequestSchema }) request: BackupRequest): Promise<BackupReply> {
    return this.backups.backup(request);
  }

  @Post('restore')
  @HttpCode(200)
  restore(@Body({ schema: restoreRequestSchema }) request: RestoreRequest): Promise<RestoreReply> {
    return this.backups.restore(request);
  }
}
