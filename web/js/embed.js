// <podyard-playground>: a Podyard page in a frame. See the manual's page on embedding.
// A classic script, so that any origin can load it without CORS headers.
(() => {
  const NAME = "podyard-playground";
  if (customElements.get(NAME)) return;
  const site = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** Attributes that become options of the frame's address as they are. */
  const OPTIONS = ["example", "variant", "panels", "t", "select"];
  /** The longest that other playgrounds wait for the first one's download, in milliseconds. */
  const PATIENCE = 30_000;

  /**
   * Settles when the first playground has the engine, which the others then find in the cache.
   * @type {Promise<unknown> | undefined}
   */
  let firstLoad;

  /** @param {Blob} scenario */
  async function fragmentOf(scenario) {
    const packed = await new Response(scenario.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
    const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
    return `v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  }

  class Playground extends HTMLElement {
    #frame = document.createElement("iframe");
    #root = this.attachShadow({ mode: "open" });
    #loaded = () => {};
    #started = false;
    #watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && void this.#start(),
      { rootMargin: "200px" },
    );

    constructor() {
      super();
      // A constructed sheet needs no 'unsafe-inline' in the host's policy. The transition is there for
      // its event, which reports a change of the host's theme however the host made it.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`:host { display: block; margin-block: 1em }
        :host([hidden]) { display: none }
        iframe { display: block; box-sizing: content-box; width: calc(100% - 2px); height: 24em;
          border: 1px solid #8885; border-radius: 10px; transition: color 1ms }`);
      this.#root.adoptedStyleSheets = [sheet];
      this.#frame.allow = "clipboard-write";
      this.#frame.addEventListener("transitionend", () => this.#sendTheme());
      this.#root.append(this.#frame);
    }

    connectedCallback() {
      this.#frame.title = this.title || "Podyard playground";
      addEventListener("message", this.#hear);
      if (!this.#started) this.#watcher.observe(this);
    }

    disconnectedCallback() {
      removeEventListener("message", this.#hear);
      this.#watcher.disconnect();
      this.#loaded();
    }

    static observedAttributes = ["theme"];

    attributeChangedCallback() {
      this.#sendTheme();
    }

    /** Light text means a dark page. */
    #theme() {
      const chosen = this.getAttribute("theme");
      if (chosen === "light" || chosen === "dark") return chosen;
      // A canvas turns any notation of a colour into numbers.
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
      pen.fillStyle = getComputedStyle(this).color;
      pen.fillRect(0, 0, 1, 1);
      const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
      return red + green + blue > 3 * 140 ? "dark" : "light";
    }

    #sendTheme() {
      if (this.#frame.src) this.#frame.contentWindow?.postMessage({ podyardTheme: this.#theme() }, "*");
    }

    #hear = (/** @type {MessageEvent} */ { source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      if (data?.podyardHeight > 0) this.#frame.style.height = `${Number(data.podyardHeight)}px`;
      if (data?.podyardReady) {
        this.#loaded();
        this.#sendTheme();
      }
    };

    async #scenario() {
      const src = this.getAttribute("src");
      if (src) {
        const response = await fetch(src);
        if (!response.ok) throw new Error(`${src} answered ${response.status}`);
        return response.blob();
      }
      // The element may be on screen before the parser has reached the end of its text.
      if (document.readyState === "loading") {
        await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
      }
      const text = this.textContent ?? "";
      return text.trim() && !this.matches("[example], [link]") ? new Blob([text]) : undefined;
    }

    async #address() {
      const address = new URL("index.html?embed=1", site);
      for (const name of OPTIONS) {
        const value = this.getAttribute(name);
        if (value) address.searchParams.set(name, value);
      }
      if (this.getAttribute("autoplay") === "false") address.searchParams.set("autoplay", "0");
      if (this.hasAttribute("readonly")) address.searchParams.set("readonly", "1");
      address.searchParams.set("theme", this.#theme());
      const scenario = await this.#scenario();
      address.hash = scenario ? await fragmentOf(scenario) : (this.getAttribute("link")?.split("#")[1] ?? "");
      return address.href;
    }

    async #start() {
      this.#started = true;
      this.#watcher.disconnect();
      try {
        const address = await this.#address();
        if (firstLoad) await firstLoad;
        firstLoad ??= new Promise((loaded) => {
          this.#loaded = () => loaded(undefined);
          setTimeout(loaded, PATIENCE);
        });
        // Navigating a frame that is already in the document could add to the host's history.
        this.#frame.remove();
        this.#frame.src = address;
        this.#root.append(this.#frame);
      } catch (error) {
        const message = document.createElement("p");
        message.role = "alert";
        message.textContent = `Podyard could not load this scenario. ${String(error)}`;
        this.#root.replaceChildren(message);
      }
    }
  }

  customElements.define(NAME, Playground);
})();
