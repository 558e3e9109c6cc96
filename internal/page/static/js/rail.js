// The page's navigation: a rail on a wide screen, and two bars on a phone.

import { signOut } from "./api.js";
import { compose } from "./compose.js";
import { button, h } from "./dom.js";
import { scopeName } from "./format.js";
import { icon } from "./icons.js";
import { href, oneScope } from "./route.js";
import { chooseScope } from "./scopes.js";
import { messageOf, notify } from "./states.js";

export const titles = { memories: "Memories", topics: "Topics", activity: "Activity" };

const leave = () =>
  signOut().then(
    () => location.reload(),
    (error) => notify(messageOf(error)),
  );

/** @param {Visit} visit @param {keyof typeof titles} current */
export function rail(visit, current) {
  const { me, scope } = visit;
  const views = /** @type {(keyof typeof titles)[]} */ (Object.keys(titles));
  return h(
    "div",
    { class: "controls" },
    button(
      "scope-choice",
      () => chooseScope(visit),
      h("small", {}, "Scope "),
      h("bdi", {}, scopeName(scope)),
      icon("down"),
    ),
    me.methods.includes("remember") &&
      button("button primary add", () => compose(me, scope), icon("add"), h("span", {}, "Add a memory")),
    h(
      "nav",
      { "aria-label": "Views" },
      views.map((view) =>
        h("a", { href: href({ view }), "aria-current": view === current && "page" }, icon(view), titles[view]),
      ),
      h("a", { href: `/companion${href({ scope: oneScope(scope) })}` }, icon("companion"), "Companion"),
    ),
    h(
      "p",
      { class: "account" },
      h("span", {}, h("bdi", {}, me.name), me.read_only && " · read-only"),
      " ",
      button("link", leave, "Sign out"),
    ),
  );
}
