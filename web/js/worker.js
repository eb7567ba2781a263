// The engine's side of the conversation: one reply for each message. A string in place of a reply
// says that the engine has crashed, and why.
import { completeEngine, startEngine } from "./engine.js";
import { Playground } from "./podyard-wasm.js";

const ready = startEngine().then(() => Playground.start());

// After the first picture, so as not to compete with it. If it fails, the first use tries again.
const COMPLETION_DELAY_MS = 1000;
void ready.then(() => setTimeout(() => void completeEngine().catch(() => {}), COMPLETION_DELAY_MS), () => {});

self.addEventListener("message", async (event) => {
  try {
    const playground = await ready;
    try {
      self.postMessage(playground.handle(event.data));
    } catch (error) {
      self.postMessage(Playground.lastPanic() ?? String(error));
    }
  } catch (error) {
    self.postMessage(String(error));
  }
});
