import { runService } from '@probectl/service';
import { admin } from './admin.ts';

await runService(admin);
