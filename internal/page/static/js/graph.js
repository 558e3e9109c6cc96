// An entity among its neighbours. It is a list of links, laid out in a ring over a drawing of the ties,
// so a keyboard and a screen reader get all that the picture shows.

import { h, svg } from "./dom.js";
import { counted, number } from "./format.js";
import { topicHref } from "./route.js";

/** As many as fit the ring. */
export const mostNeighbours = 10;

/** @param {Topic} centre @param {Neighbour[]} neighbours those that share the most memories first */
export function graph(centre, neighbours) {
  const most = neighbours[0]?.ids.length ?? 1;
  const placed = neighbours.map((neighbour, i) => {
    const angle = (2 * Math.PI * i) / neighbours.length - (neighbours.length > 2 ? Math.PI / 2 : 0);
    return { neighbour, x: `${50 + 36 * Math.cos(angle)}%`, y: `${50 + 41 * Math.sin(angle)}%` };
  });

  const ties = placed.map(({ neighbour, x, y }) =>
    svg("line", { x1: "50%", y1: "50%", x2: x, y2: y, "stroke-width": 1 + (4 * neighbour.ids.length) / most }),
  );
  const links = placed.map(({ neighbour, x, y }) => {
    const shared = neighbour.ids.length;
    const label = `${neighbour.name}, ${counted(shared, "shared memory", "shared memories")}, a ${neighbour.kind}`;
    const item = h(
      "li",
      {},
      h(
        "a",
        { class: `topic ${neighbour.kind}`, href: topicHref(neighbour), "aria-label": label },
        h("bdi", {}, neighbour.name),
        " ",
        h("small", {}, number(shared)),
      ),
    );
    Object.assign(item.style, { left: x, top: y });
    return item;
  });

  return h(
    "div",
    { class: neighbours.length > 2 ? "graph" : "graph flat" },
    svg("svg", { "aria-hidden": "true" }, ties),
    h("p", { class: "centre", "aria-hidden": "true" }, centre.name),
    h("ul", { "aria-label": `Mentioned with ${centre.name}` }, links),
  );
}
