// A plain script, which runs before the page is drawn, so that it never flashes in the other theme.
document.documentElement.style.colorScheme = localStorage.theme ?? "";
addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#theme"))) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = localStorage.theme;
});
