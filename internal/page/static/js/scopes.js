// The choice of scope. Listing scopes reads every row, so that waits until someone wants the list.

import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { memories, scopeName } from "./format.js";
import { href } from "./route.js";
import { loader } from "./states.js";

const mostListed = 100;

/**
 * Returns each scope from root down with its count, which takes in those below it.
 * @param {string} root
 * @param {Replies["facets"]["scope"]} counts
 */
function tree(root, counts) {
  const totals = new Map([[root, 0]]);
  for (const { value, count } of counts) {
    const paths = value.split("/").map((_, i, segments) => segments.slice(0, i + 1).join("/"));
    for (const path of ["/", ...paths]) {
      if (root === "/" || `${path}/`.startsWith(`${root}/`)) totals.set(path, (totals.get(path) ?? 0) + count);
    }
  }
  return [...totals].sort(([a], [b]) => (a === root ? -1 : b === root ? 1 : a.localeCompare(b)));
}

/** @param {Visit} visit */
export function chooseScope({ me, scope: current, place }) {
  const list = h("div");
  const typed = h("input", { type: "search", autofocus: true, autocomplete: "off", autocapitalize: "off" });
  const to = (/** @type {string} */ scope) => href({ view: place.get("view") ?? "memories", scope });

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (typed.value) location.hash = to(typed.value);
    close();
  }

  const { close, signal } = openDialog(
    "form",
    "Choose a scope",
    h("form", { onsubmit }, h("label", {}, "Type one and press Enter, or pick one below", typed)),
    list,
  );
  const load = loader(list, signal);
  /** @type {[string, number][] | undefined} */
  let scopes;

  const show = () =>
    load(async () => {
      scopes ??= tree(me.scope, (await call("facets", { scope: me.scope }, { signal })).scope);
      const matching = scopes.filter(([scope]) => scope.toLowerCase().includes(typed.value.toLowerCase()));
      return [
        h(
          "ul",
          { class: "scopes" },
          matching
            .slice(0, mostListed)
            .map(([scope, count]) =>
              h(
                "li",
                {},
                h(
                  "a",
                  { href: to(scope), "aria-current": scope === current && "true", onclick: close },
                  h("bdi", {}, scopeName(scope)),
                  " ",
                  h("span", {}, memories(count)),
                ),
              ),
            ),
        ),
        matching.length > mostListed && h("p", { class: "aside" }, "There are more. Type to narrow the list."),
      ];
    });
  typed.addEventListener("input", () => scopes && show());
  show();
}
