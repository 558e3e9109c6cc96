// The list of topics, by scope and kind.

import { call } from "./api.js";
import { onChange } from "./changes.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { topicHref } from "./route.js";
import { loader, state, warning } from "./states.js";
import { topicView } from "./topic.js";

const headings = {
  Overview: ["profile", "latest"],
  People: ["person"],
  Places: ["place"],
  Things: ["thing"],
  Themes: ["theme"],
};

/** @param {Topic} topic */
const link = (topic) =>
  h(
    "li",
    {},
    h(
      "a",
      { class: `topic ${topic.kind}`, href: topicHref(topic) },
      h("bdi", {}, topic.name),
      topic.memories
        ? [" ", h("small", {}, number(topic.memories), h("span", { class: "unseen" }, " memories"))]
        : null,
    ),
  );

/** @param {string} scope @param {Topic[]} topics */
const shelf = (scope, topics) =>
  h(
    "section",
    { class: "day" },
    h("h2", {}, h("bdi", {}, scope)),
    Object.entries(headings).map(([heading, kinds]) => {
      const listed = topics.filter((topic) => kinds.includes(topic.kind));
      return listed.length > 0 && h("div", { class: "shelf" }, h("h3", {}, heading), h("ul", {}, listed.map(link)));
    }),
  );

/** @param {Visit} visit */
export function topicsView(visit) {
  const name = visit.place.get("topic");
  if (name) return topicView(visit, name, visit.place.get("of") ?? visit.scope);

  const region = h("div");
  const load = loader(region, visit.signal);
  const show = () =>
    load(async (signal) => {
      const list = await call("topics", { scope: visit.scope }, { signal });
      if (list.topics.length === 0)
        return state("No topics yet", h("p", {}, "They appear as memories name people, places and things."));
      return [
        warning(list.warning),
        [...Map.groupBy(list.topics, (topic) => topic.scope)].map(([scope, topics]) => shelf(scope, topics)),
      ];
    });

  onChange(show, visit.signal);
  show();
  return [
    h("h1", {}, "Topics"),
    h("p", { class: "lede" }, "What is currently known, in the memories’ own words."),
    region,
  ];
}
