import { animatePods } from "./motion.js";
import init from "./podyard-web.js";

try {
  await init();
  animatePods(document.body);
} catch (error) {
  const status = document.querySelector(".loading");
  if (status) status.textContent = `Podyard could not start: ${String(error)}`;
}
