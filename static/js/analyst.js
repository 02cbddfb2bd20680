// Conveniences for the analyst's pages, all of which work without them.

function flash(control, words) {
  const usual = control.firstChild.textContent;
  if (usual === words) return;
  control.firstChild.textContent = words;
  setTimeout(() => (control.firstChild.textContent = usual), 1500);
}

htmx.onLoad((content) => {
  for (const button of content.querySelectorAll("[data-copy]")) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const source = button.previousElementSibling;
      source.select();
      // The clipboard API is absent on plain http, as on a workshop's own network.
      if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
      else document.execCommand("copy");
      flash(button, "Copied");
    });
  }

  // Where a table can be copied, its link does that. Otherwise it stays a download.
  for (const link of navigator.clipboard ? content.querySelectorAll("[data-copy-file]") : []) {
    link.textContent = `Copy ${link.textContent}`;
    link.ariaLabel = `Copy ${link.ariaLabel}`;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      fetch(link.href)
        .then((reply) => (reply.ok ? reply.text() : Promise.reject()))
        .then((text) => navigator.clipboard.writeText(text))
        .then(() => flash(link, "Copied"), () => location.assign(link.href));
    });
  }
});

// A progress panel polls its own page. When that no longer has one, the work has ended.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const panel = detail.requestConfig.elt;
  const gone = !detail.serverResponse.includes(`id="${panel.id}"`);
  const signedOut = new URL(detail.xhr.responseURL).searchParams.has("next");
  if (signedOut || ("reloadWhenGone" in panel.dataset && gone)) {
    detail.shouldSwap = false;
    location.reload();
  }
});

// Another dataset has other columns to offer.
document.querySelector("select[name=dataset]")?.addEventListener("change", ({ target }) => {
  location.search = new URLSearchParams({ dataset: target.value });
});

// An option shows only with the methods that have a use for it.
const method = document.querySelector("select[name=method], select[name=model]");

function showMethodsOptions() {
  for (const option of document.querySelectorAll("[data-methods]")) {
    option.disabled = !option.dataset.methods.split(" ").includes(method.value);
    option.closest(".field").hidden = option.disabled;
  }
}

method?.addEventListener("input", showMethodsOptions);
showMethodsOptions();

// A refused form opens at its first problem, which may lie below the fold.
document.querySelector("form [role=alert]")?.scrollIntoView({ block: "center" });
