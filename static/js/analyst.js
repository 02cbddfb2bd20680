// Conveniences for the analyst's pages, all of which work without them.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = button.previousElementSibling;
    source.select();
    // The clipboard API is absent on plain http, as on a workshop's own network.
    if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
    else document.execCommand("copy");
    button.firstChild.textContent = "Copied";
    setTimeout(() => (button.firstChild.textContent = "Copy"), 1500);
  });
}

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
