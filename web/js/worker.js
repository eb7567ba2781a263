// The engine's side of the conversation: one reply for each message. A string in place of a reply
// says that the engine has crashed, and why.
import { completeEngine, startEngine } from "./engine.js";
import { Playground } from "./podyard-wasm.js";

const ready = startEngine().then(() => Playground.start());

const COMPLETION_DELAY_MS = 1000;

/** After the first picture, so as not to compete with it. If it fails, the first use tries again. */
async function completeLater() {
  await ready;
  await new Promise((due) => setTimeout(due, COMPLETION_DELAY_MS));
  await completeEngine();
}

// Few figures ever need the second part, and an article may have many.
if (self.name !== "figure") completeLater().catch(() => {});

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
