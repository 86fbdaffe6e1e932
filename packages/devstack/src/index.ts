export { launchStack, type LaunchOptions, type RunningStack } from './control/launch-stack.ts';
export { orderStack } from './control/order-stack.ts';
export { stopStack } from './control/stop-stack.ts';
export { DevstackError, type DevstackErrorCode } from './devstack-error.ts';
export { readStackFile, type StackFile } from './folder/stack-file.ts';
export type { Product } from './layout/layout.ts';
export type { Shape } from './layout/shape.ts';
export type { StartedStack } from './supervisor/messages.ts';
export type { Order, OrderOutcome } from './supervisor/orders.ts';
