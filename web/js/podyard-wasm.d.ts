// wasm-bindgen writes this module at build time. The worker passes messages on without reading them.
export default function init(): Promise<unknown>;
export function lastPanic(): string | undefined;
export class Playground {
  handle(message: unknown): unknown;
}
