// The control loop's gauges, and the last consolidation.

import { call, gaugesOf } from "./api.js";
import { button, h, svg } from "./dom.js";
import { counted, memories, moment, number } from "./format.js";
import { oneScope } from "./route.js";
import { loader, messageOf, notify } from "./states.js";

const refreshMS = 5000;
const passMS = 10_000;

/** @type {Record<string, string>} */
const stageNames = {
  drain: "Waiting notes stored",
  perceive: "Pictures and recordings read",
  revise: "Checked for corrections",
  group: "Near-duplicates grouped",
  distil: "Read for topics",
  merge: "Index segments built",
};

/** @param {string} name @param {number} share from 0 to 1 @param {string} reading @param {string} meaning */
function gauge(name, share, reading, meaning) {
  const arc = { d: "M8 52a44 44 0 0 1 88 0", pathLength: 1 };
  return h(
    "li",
    { class: "gauge" },
    h("h3", {}, name),
    h(
      "p",
      { class: "dial" },
      svg(
        "svg",
        { viewBox: "0 0 104 58", "aria-hidden": "true" },
        svg("path", arc),
        share > 0 && svg("path", { ...arc, class: "level", "stroke-dasharray": `${share} 2` }),
      ),
      reading,
    ),
    h("p", { class: "aside" }, meaning),
  );
}

/** @param {Gauges} g */
function loop(g) {
  /** @param {string} name @param {number} now @param {string} meaning @param {number} [set] */
  const knob = (name, now, meaning, set = now) =>
    gauge(
      name,
      now,
      now.toFixed(2),
      now.toFixed(2) === set.toFixed(2) ? meaning : `${meaning} Set to ${set.toFixed(2)}; the loop has moved it.`,
    );
  return h(
    "ul",
    { class: "gauges" },
    knob("Focus", g.effective_focus, "Higher gives fewer, closer matches.", g.focus),
    knob("Sensitivity", g.effective_sensitivity, "Higher speaks up more readily.", g.sensitivity),
    knob("Stability", g.stability, "Higher adapts and fades more slowly."),
    knob("Coherence", g.coherence, "How well the last remark fits those before it."),
    gauge(
      "Working memory",
      g.working / g.working_slots,
      `${g.working}/${g.working_slots}`,
      "The latest remarks, held in mind.",
    ),
  );
}

/** @param {Gauges} g */
function consolidation({ last_consolidation: last, backlog }) {
  const rows = [
    ...(last?.stages ?? []),
    ...(last?.corrections ? [{ name: "Corrections found", count: last.corrections }] : []),
  ];
  return [
    h(
      "p",
      {},
      last
        ? `The last pass ${last.done ? "finished" : "paused"} on ${moment(last.time)}. `
        : "This server has not run a pass yet. ",
      backlog > 0 ? `${memories(backlog)} await${backlog === 1 ? "s" : ""} the next.` : "Nothing is waiting.",
    ),
    rows.length > 0 &&
      h(
        "dl",
        { class: "tally" },
        rows.map(({ name, count }) => h("div", {}, h("dt", {}, stageNames[name] ?? name), h("dd", {}, number(count)))),
      ),
  ];
}

/** @param {Visit} visit */
export function activityView({ me, scope: chosen, signal: leaving }) {
  const scope = oneScope(chosen);
  const region = h("div");
  const load = loader(region, leaving);

  let shown = "";

  const show = () =>
    load(async (signal) => {
      shown = "";
      const gauges = await gaugesOf(scope, signal);
      shown = JSON.stringify(gauges);
      return [
        h(
          "section",
          { class: "day" },
          h(
            "h2",
            {},
            "The loop ",
            h("span", {}, gauges.last_signal ? `Last signal: ${moment(gauges.last_signal)}` : "No signal yet"),
          ),
          loop(gauges),
        ),
        h("section", { class: "day consolidation" }, h("h2", {}, "Consolidation"), consolidation(gauges)),
      ];
    });

  const run = button(
    "button",
    async () => {
      if (run.ariaDisabled) return;
      run.ariaDisabled = "true";
      await call("consolidate", { scope, deadline_ms: passMS }).then(
        ({ done, edges }) =>
          notify(`${done ? "Done" : "Paused, with more to do"}. ${counted(edges.length, "correction")} found.`),
        (error) => notify(messageOf(error)),
      );
      run.ariaDisabled = null;
      show();
    },
    "Consolidate now",
  );

  /** Redraws only on a change, so that a screen reader keeps its place. */
  async function refresh() {
    if (document.hidden || region.ariaBusy === "true") return;
    if ((await gaugesOf(scope, leaving).then(JSON.stringify, () => "")) !== shown) show();
  }

  const timer = setInterval(refresh, refreshMS);
  leaving.addEventListener("abort", () => clearInterval(timer));
  show();
  return [
    h("h1", {}, "Activity"),
    h(
      "p",
      { class: "lede" },
      "Each scope has a loop that decides what to keep and when to speak up. Shown here: ",
      h("bdi", {}, scope),
      ".",
    ),
    region,
    me.methods.includes("consolidate") && run,
  ];
}
