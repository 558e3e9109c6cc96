// Starts the page, and shows the view that the address names.

import { activityView } from "./activity.js";
import { whoAmI } from "./api.js";
import { changed } from "./changes.js";
import { byId, fill, h } from "./dom.js";
import { memoriesView } from "./memories.js";
import { rail, titles } from "./rail.js";
import { currentPlace } from "./route.js";
import { failure } from "./states.js";
import { topicsView } from "./topics.js";

const views = { memories: memoriesView, topics: topicsView, activity: activityView };
let leaving = new AbortController();

/** @param {Me} me */
function show(me) {
  leaving.abort();
  leaving = new AbortController();
  const place = currentPlace();
  const visit = { me, place, scope: place.get("scope") || me.scope, signal: leaving.signal };
  const named = place.get("view");
  const view = named === "topics" || named === "activity" ? named : "memories";
  document.title = `${titles[view]} · Cortext`;
  byId("rail").querySelector(".controls")?.remove();
  byId("rail").append(rail(visit, view));
  fill(byId("view"), views[view](visit));
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
  const busy = event.target instanceof Element && event.target.closest("input, textarea, dialog");
  const box = document.getElementById("search");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || busy || !box) return;
  event.preventDefault();
  box.focus();
}

/** @param {Me} me */
function start(me) {
  if (me.companion) return location.replace("/companion");
  addEventListener("keydown", focusSearch);
  // Other programs write too, so a reader who comes back gets a fresh list, unless that would stop a recording.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && [...document.querySelectorAll("audio")].every((player) => player.paused)) changed();
  });
  addEventListener("hashchange", () => {
    show(me);
    scrollTo(0, 0);
    byId("view").focus({ preventScroll: true });
  });
  show(me);
}

whoAmI().then(start, (error) =>
  fill(
    byId("view"),
    h("h1", { class: "unseen" }, "Cortext"),
    failure(error, () => location.reload()),
  ),
);
