// The first view: a search box over the timeline.

import { onChange } from "./changes.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { search } from "./search.js";
import { loader } from "./states.js";
import { timeline } from "./timeline.js";

/** How long typing must pause before a search. */
const pauseMS = 90;

/** Returns the moment at which a local day ends. @param {string} date */
function endOf(date) {
  const end = new Date(`${date}T00:00`);
  end.setDate(end.getDate() + 1);
  return end.toISOString();
}

/** @param {Visit} visit */
export function memoriesView(visit) {
  const box = h("input", {
    id: "search",
    type: "search",
    placeholder: "Search, or ask a question",
    "aria-label": "Search memories",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    enterkeyhint: "search",
    maxlength: 1000,
  });
  const kinds = Object.entries({ "": "All", image: "Pictures", audio: "Audio" }).map(([value, name]) => ({
    name,
    input: h("input", { type: "radio", name: "modality", value, checked: !value }),
  }));
  const until = h("input", { type: "date", min: "1900-01-01", max: "2200-01-01" });
  const announced = h("p", { class: "unseen", role: "status" });
  const results = h("div");
  const load = loader(results, visit.signal);
  let extent = { count: 0 };
  let timer = 0;

  const show = () =>
    load(async (signal) => {
      const text = box.value.trim();
      const filter = {
        modality: kinds.find(({ input }) => input.checked)?.input.value || undefined,
        until: until.value && until.validity.valid ? endOf(until.value) : undefined,
      };
      if (!text) return timeline(visit, filter, signal, extent);
      const { summary, content } = await search(visit, { text, ...filter }, signal);
      fill(announced, summary);
      return content;
    });

  function oninput() {
    extent = { count: 0 };
    clearTimeout(timer);
    timer = setTimeout(show, pauseMS);
  }

  onChange(show, visit.signal);
  show();
  return [
    h("h1", { class: "unseen" }, "Memories"),
    h(
      "div",
      { class: "finder", role: "search", oninput },
      h("label", { class: "search" }, icon("search"), box, h("kbd", { "aria-hidden": "true" }, "/")),
      h(
        "div",
        { class: "filters" },
        h(
          "div",
          { class: "kinds", role: "radiogroup", "aria-label": "Show" },
          kinds.map(({ name, input }) => h("label", {}, input, name)),
        ),
        h("label", { class: "until" }, "Up to", until),
      ),
    ),
    announced,
    results,
  ];
}
