// <podyard-playground>: a Podyard page in a frame. See the manual's page on embedding.
// A classic script, so that any origin can load it without CORS headers.
(() => {
  const NAME = "podyard-playground";
  if (customElements.get(NAME)) return;
  const site = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** Attributes that become options of the frame's address as they are. */
  const OPTIONS = ["example", "variant", "release", "panels", "t", "select"];
  /** A change of one of these is a call. A change of any other but `theme` loads the frame anew. */
  const CALLS = new Map([["t", "seek"], ["select", "select"], ["variant", "variant"]]);
  // A figure has its height before it loads, so that the article never moves. The frame's own style
  // sheet has the same two. The transition is there for its event, which reports a change of the
  // host's theme however the host made it.
  const STYLE = `:host { display: block; position: relative; margin-block: 1em; container-type: inline-size }
    :host([hidden]) { display: none }
    iframe { display: block; box-sizing: content-box; width: calc(100% - 2px); height: 24em;
      border: 1px solid #8885; border-radius: 10px; transition: color 1ms }
    :host([figure]) iframe { height: 410px }
    @container (width <= 522px) { :host([figure]) iframe { height: 500px } }
    .poster { position: absolute; inset: 1px; overflow: hidden; border-radius: 10px; pointer-events: none }
    .poster.dark { filter: invert(1) hue-rotate(180deg) }
    slot { display: block; height: 100%; font-size: 0 }
    ::slotted(img) { width: 100%; height: 100%; object-fit: contain; background: #f3f5f9 }`;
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
    #poster = document.createElement("div");
    #loaded = () => {};
    #started = false;
    /** Counts the loadings, so that a slow one gives way to a later one. */
    #loadings = 0;
    /** The frame answers one call at a time. The first is under way once the scenario is open. */
    #calls = /** @type {{words: string[], resolve: (outcome: unknown) => void, reject: (error: Error) => void}[]} */ ([]);
    #isOpen = false;
    #failure = /** @type {Error | undefined} */ (undefined);
    /** How things stood at the last `outcome` event. */
    outcome = /** @type {object | undefined} */ (undefined);
    #watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && void this.#start(),
      { rootMargin: "200px" },
    );

    constructor() {
      super();
      // A constructed sheet needs no 'unsafe-inline' in the host's policy.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
      this.#root.adoptedStyleSheets = [sheet];
      this.#frame.allow = "clipboard-write";
      this.#frame.addEventListener("transitionend", () => this.#sendTheme());
      this.#poster.className = "poster";
      this.#poster.append(document.createElement("slot"));
      this.#root.append(this.#frame, this.#poster);
    }

    connectedCallback() {
      this.#poster.classList.toggle("dark", this.#theme() === "dark");
      this.#frame.title = this.title || "Podyard playground";
      addEventListener("message", this.#hear);
      if (!this.#started) this.#watcher.observe(this);
    }

    disconnectedCallback() {
      removeEventListener("message", this.#hear);
      this.#watcher.disconnect();
      this.#loaded();
    }

    static observedAttributes = ["theme", "src", "link", "figure", "readonly", "autoplay", ...OPTIONS];

    /**
     * @param {string} name
     * @param {string | null} before
     * @param {string | null} value
     */
    attributeChangedCallback(name, before, value) {
      if (!this.#started || before === value) return;
      const call = CALLS.get(name);
      if (name === "theme") this.#sendTheme();
      else if (call && value) this.#call(call, value).catch((error) => this.#tell("error", error));
      else void this.#start();
    }

    /** @param {string} command */
    run = (command) => this.#call("run", command);
    /** @param {number | "end"} seconds */
    seek = (seconds) => this.#call("seek", seconds);
    /** @type {(label: string, value?: unknown) => Promise<unknown>} */
    set = (label, value = "") => this.#call("set", label, value);
    play = () => this.#call("play");
    pause = () => this.#call("pause");
    reset = () => this.#call("reset");

    /** @param {unknown[]} words */
    #call(...words) {
      if (!this.#started) void this.#start();
      return new Promise((resolve, reject) => {
        if (this.#failure) return reject(this.#failure);
        if (this.#calls.push({ words: words.map(String), resolve, reject }) === 1) this.#sendCall();
      });
    }

    #sendCall() {
      const [call] = this.#calls;
      if (call && this.#isOpen) this.#frame.contentWindow?.postMessage({ podyardCall: call.words }, "*");
    }

    /**
     * @param {string} type
     * @param {unknown} detail
     */
    #tell(type, detail) {
      this.dispatchEvent(new CustomEvent(type, { detail }));
    }

    /** @param {Error} error */
    #fail(error) {
      this.#failure = error;
      this.#poster.hidden = true;
      for (const call of this.#calls.splice(0)) call.reject(error);
      this.#tell("error", error);
    }

    /** @param {{outcome?: {controls: [string, string][]}, isAnswer: boolean, error?: string}} report */
    #hearReport({ outcome, isAnswer, error }) {
      if (!outcome) return this.#fail(new Error(error));
      this.outcome = { ...outcome, controls: Object.fromEntries(outcome.controls) };
      this.#poster.hidden = true;
      const answered = isAnswer ? this.#calls.shift() : undefined;
      if (error) answered?.reject(new Error(error));
      else answered?.resolve(this.outcome);
      if (isAnswer || !this.#isOpen) {
        this.#isOpen = true;
        this.#sendCall();
      }
      this.#tell("outcome", this.outcome);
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
      if (data?.podyardHeight > 0) this.#takeHeight(Number(data.podyardHeight));
      if (data?.podyardReport) this.#hearReport(data.podyardReport);
      if (data?.podyardReady) {
        this.#loaded();
        this.#sendTheme();
      }
    };

    /** @param {number} height */
    #takeHeight(height) {
      const hasItsOwn = this.hasAttribute("figure") && !this.hasAttribute("panels");
      this.#frame.style.height = hasItsOwn ? "" : `${height}px`;
    }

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
      for (const name of ["readonly", "figure"]) if (this.hasAttribute(name)) address.searchParams.set(name, "1");
      address.searchParams.set("theme", this.#theme());
      const scenario = await this.#scenario();
      address.hash = scenario ? await fragmentOf(scenario) : (this.getAttribute("link")?.split("#")[1] ?? "");
      return address.href;
    }

    async #start() {
      this.#started = true;
      this.#isOpen = false;
      this.#failure = undefined;
      const loading = ++this.#loadings;
      this.#watcher.disconnect();
      // If this is the first playground, it must not wait for its own earlier loading.
      this.#loaded();
      try {
        const address = await this.#address();
        if (firstLoad) await firstLoad;
        if (loading !== this.#loadings) return;
        firstLoad ??= new Promise((loaded) => {
          this.#loaded = () => loaded(undefined);
          setTimeout(loaded, PATIENCE);
        });
        // Navigating a frame that is already in the document could add to the host's history.
        this.#frame.remove();
        this.#isOpen = false;
        this.#frame.src = address;
        this.#root.replaceChildren(this.#frame, this.#poster);
      } catch (error) {
        const message = document.createElement("p");
        message.role = "alert";
        message.textContent = `Podyard could not load this scenario. ${String(error)}`;
        this.#root.replaceChildren(message);
        this.#fail(new Error(message.textContent));
      }
    }
  }

  customElements.define(NAME, Playground);
})();
