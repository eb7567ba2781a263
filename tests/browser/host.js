// A page of another site, for embeds.
import { Podyard, fixture, test as base } from "./podyard.js";
import { serve } from "./site.js";

export const PENDING = fixture("pending.yaml");

/** `host(html)` opens a page of another site, under the policy that the manual asks for. */
export const test = base.extend({
  host: async ({ page, site, browserName }, use) => {
    // Firefox's driver cannot click in a frame of another process, so there only the ports differ.
    const host = await serve({ host: browserName === "firefox" ? "127.0.0.1" : "localhost" });
    const { origin } = new URL(site.url);
    await use(async (body) => {
      host.files["host.css"] = ".dark { background: #111; color: oklch(90% 0 0) } .gap { height: 4000px }";
      host.files["pending.yaml"] = PENDING;
      host.files["index.html"] = `<!doctype html><title>Host</title>
        <meta http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'self'; img-src 'self' data:; connect-src 'self'; script-src ${origin}; frame-src ${origin}">
        <link rel="stylesheet" href="host.css"><script src="${site.url}embed.js"></script>${body}`;
      await page.goto(host.url);
    });
    await host.close();
  },
});

export const embedded = (page, index = 0) => new Podyard(page.frameLocator(`iframe >> nth=${index}`));
