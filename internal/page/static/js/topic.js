// One topic: what it is tied to, and each line with the memory that it quotes.

import { call } from "./api.js";
import { onChange } from "./changes.js";
import { openDetail } from "./detail.js";
import { h } from "./dom.js";
import { quoted, row } from "./entry.js";
import { memories, shortDate } from "./format.js";
import { graph, mostNeighbours } from "./graph.js";
import { icon } from "./icons.js";
import { marksOf } from "./marks.js";
import { href } from "./route.js";
import { loader, warning } from "./states.js";

/** @param {Line} line @param {Visit} visit */
const evidence = (line, visit) =>
  row(
    { time: line.time, when: shortDate(line.time), name: line.text, open: () => openDetail(line, visit) },
    marksOf(line),
    h("p", { class: "words", dir: "auto" }, line.text),
    // Whole, since what still holds may be at its end.
    line.outdated?.map((old) => quoted("replaced", "Updates part of", old, old.text)),
  );

/** @param {Visit} visit @param {string} name @param {string} scope the topic's own */
export function topicView(visit, name, scope) {
  const region = h("div");
  const load = loader(region, visit.signal);
  // A read also covers the scopes below, which may have a topic of the same name.
  const own = (/** @type {Topic} */ topic) => topic.scope === scope;

  // The graph reads the whole scope, so the lines do not wait for it.
  const ties = h("div");
  const loadTies = loader(ties, visit.signal);
  const showTies = (/** @type {Topic} */ topic) =>
    loadTies(async (signal) => {
      const { nodes } = await call("graph", { scope, name, limit: mostNeighbours }, { signal });
      const neighbours = nodes.find(own)?.neighbours ?? [];
      return (
        neighbours.length > 0 && h("section", { class: "day" }, h("h2", {}, "Mentioned with"), graph(topic, neighbours))
      );
    });

  const show = () =>
    load(async (signal) => {
      const { pages } = await call("topic", { scope, name }, { signal });
      const page = pages.find(own) ?? /** @type {TopicPage} */ (pages[0]);
      const isEntity = page.kind !== "profile" && page.kind !== "latest";
      if (isEntity) showTies(page);
      const about = [
        isEntity && page.kind,
        page.aliases && `also ${page.aliases.join(", ")}`,
        page.memories && memories(page.memories),
        `in ${page.scope}`,
      ];
      return [
        h("p", { class: "lede about" }, about.filter(Boolean).join(" · ")),
        warning(page.warning),
        isEntity && ties,
        [...Map.groupBy(page.lines, (line) => line.section ?? "What is known")].map(([section, lines]) =>
          h(
            "section",
            { class: "day hits" },
            h("h2", {}, section),
            lines.map((line) => evidence(line, visit)),
          ),
        ),
        page.lines.length === 0 && h("p", { class: "aside" }, "Nothing current is known."),
        page.more ? h("p", { class: "foot aside" }, `Search finds the ${memories(page.more)} not shown here.`) : null,
      ];
    });

  onChange(show, visit.signal);
  show();
  return [
    h("a", { class: "back", href: href({ view: "topics" }) }, icon("back"), "All topics"),
    h("h1", { dir: "auto" }, name),
    region,
  ];
}
