export { fetchOnce } from './fetch-once.ts';
export { JetStreamDeferralStore } from './jetstream-deferral-store.ts';
export { NatsTermBus } from './nats-term-bus.ts';
