// Shows the rows that fit all three filters.
const [search, error, group, count] = ["search", "error", "group", "count"].map(
  (id) => document.getElementById(id),
);
const rows = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: [...element.querySelectorAll("h3, .diff .pair:not(.heads)")]
    .map((part) => part.textContent)
    .join(" ")
    .toLowerCase(),
}));

function filter() {
  for (const { element, text } of rows) {
    element.hidden = !(
      text.includes(search.value.toLowerCase()) &&
      (!error.value || element.dataset.errors.split(" ").includes(error.value)) &&
      (!group.value || element.dataset.group === group.value)
    );
  }
  const shown = rows.filter((row) => !row.element.hidden).length;
  count.textContent = `${shown} of ${rows.length} shown`;
}

document.getElementById("filters").addEventListener("input", filter);
filter();
