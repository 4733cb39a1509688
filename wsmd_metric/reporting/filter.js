// Shows the rows that fit all three filters.
const [search, error, group, count] = ["search", "error", "group", "count"].map(
  (id) => document.getElementById(id),
);
const rows = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: [...element.querySelectorAll("h3, .asked, .diff .pair:not(.heads)")]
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

// A count in the table of errors opens its rows.
for (const button of document.querySelectorAll("#errors button")) {
  button.addEventListener("click", () => {
    [search.value, error.value, group.value] = ["", button.dataset.error, button.dataset.group];
    filter();
    document.getElementById("filters").scrollIntoView();
  });
}

document.getElementById("filters").addEventListener("input", filter);
filter();
