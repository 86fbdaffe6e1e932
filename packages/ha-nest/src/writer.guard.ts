import { Cluster } from '@probectl/ha-core';
import { Injectable, mixin, type CanActivate, type Type } from '@nestjs/common';

/**
 * `@UseGuards(WriterGuard())` refuses a request before its handler runs while the shard has no
 * writer. It saves work; safety comes from `shard.write`, which checks again in its transaction.
 */
export function WriterGuard(shard?: string): Type<CanActivate> {
  @Injectable()
  class Guard implements CanActivate {
    constructor(private readonly cluster: Cluster) {}

    async canActivate(): Promise<boolean> {
      await this.cluster.shard(shard).requireWriter();
      return true;
    }
  }
  return mixin(Guard);
}
