// wasm-bindgen writes this module at build time.
export default function init(): Promise<unknown>;
