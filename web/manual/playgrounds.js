// Turns each fenced `podyard` block of an mdBook into a live playground. Words after the language
// become attributes: ```podyard,readonly,panels=story+decisions
(() => {
  for (const code of document.querySelectorAll("pre > code.language-podyard")) {
    const playground = document.createElement("podyard-playground");
    for (const word of code.classList) {
      const [name, value = ""] = word.split("=");
      if (!/^(language-|hljs)/.test(name)) playground.setAttribute(name, value.replaceAll("+", ","));
    }
    playground.textContent = code.textContent;
    const source = document.createElement("details");
    source.append(Object.assign(document.createElement("summary"), { textContent: "The scenario's YAML" }));
    const block = /** @type {HTMLElement} */ (code.parentElement);
    block.replaceWith(playground, source);
    source.append(block);
  }
})();
