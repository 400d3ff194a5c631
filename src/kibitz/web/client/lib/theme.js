// Loaded before the page is drawn, so that it never flashes in the other theme.
document.documentElement.style.colorScheme = localStorage.theme ?? "";
addEventListener("click", (event) => {
  if (event.target.id !== "theme") return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = (localStorage.theme ?? system) === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = localStorage.theme;
});
