// Memories by day and conversation, the newest first, a page at a time.

import { call } from "./api.js";
import { button, fill, h } from "./dom.js";
import { correctionsOf, entry } from "./entry.js";
import { clock, dayNames, longDate } from "./format.js";
import { messageOf, state } from "./states.js";

const pageSize = 40;

/** Returns what the memories of one conversation share, or "" for a note on its own. @param {Memory} m */
const conversationOf = (m) => (m.session || m.unit ? JSON.stringify([m.scope, m.session ?? m.unit]) : "");

/** A run of days that grows at its old end. */
class Days {
  element = h("div", { class: "days" });
  #day = h("section");
  #date = "";
  #conversation = "";
  /** @type {HTMLElement[]} The entries of that conversation, the newest first. */
  #turns = [];
  #thread = h("div");

  /** @param {Memory} memory older than all so far @param {HTMLElement} shown */
  add(memory, shown) {
    const date = longDate(memory.time);
    if (date !== this.#date) {
      const [name, otherName] = dayNames(memory.time);
      this.#day = h("section", { class: "day" }, h("h2", {}, name, " ", h("span", {}, otherName)));
      this.element.append(this.#day);
      [this.#date, this.#conversation] = [date, ""];
    }
    const conversation = conversationOf(memory);
    if (!conversation || conversation !== this.#conversation) {
      [this.#conversation, this.#turns] = [conversation, [shown]];
      this.#day.append(shown);
      return;
    }
    if (this.#turns.length === 1) {
      const title = h("h3", {}, "Conversation ", h("bdi", {}, memory.session));
      this.#thread = h("div", { class: "thread" }, title, this.#turns);
      this.#day.append(this.#thread);
    }
    // Within a conversation the earlier turn goes above, so that it reads in order.
    this.#thread.insertBefore(shown, this.#turns.at(-1) ?? null);
    this.#turns.push(shown);
  }
}

/**
 * @param {Visit} visit
 * @param {{modality?: string, until?: string}} filter
 * @param {AbortSignal} signal
 * @param {{count: number}} extent how many are shown; as many again are loaded, so that a reload keeps the reader's place
 */
export async function timeline(visit, filter, signal, extent) {
  const days = new Days();
  const foot = h("div", { class: "foot" });
  let count = 0;

  /** @param {number} limit @param {string} [cursor] */
  async function addPage(limit, cursor) {
    const { memories, next } = await call("list", { scope: visit.scope, ...filter, limit, cursor }, { signal });
    const corrections = await correctionsOf(memories, visit, signal);
    const entries = memories.map((memory) => {
      const shown = entry(memory, corrections, visit, clock(memory.time));
      days.add(memory, shown);
      return shown;
    });
    extent.count = count += memories.length;
    fill(foot, next ? earlier(next) : h("p", { class: "aside" }, "That is the earliest."));
    return entries;
  }

  /** @param {string} cursor */
  function earlier(cursor) {
    const more = button(
      "button",
      async () => {
        more.disabled = true;
        try {
          const [first] = await addPage(pageSize, cursor);
          first?.querySelector("button")?.focus({ preventScroll: true });
        } catch (error) {
          if (!signal.aborted)
            fill(foot, h("p", { class: "problem", role: "alert" }, messageOf(error)), earlier(cursor));
        }
      },
      "Show earlier",
    );
    return more;
  }

  await addPage(Math.min(Math.max(extent.count, pageSize), 10 * pageSize));
  if (count > 0) return [days.element, foot];
  if (filter.modality || filter.until)
    return state("Nothing like that here", h("p", {}, "Try another kind of memory, or a later date."));
  return state(
    "Nothing is remembered here yet",
    h(
      "p",
      {},
      "What is stored in ",
      h("bdi", {}, visit.scope === "/" ? "any scope" : visit.scope),
      " will appear here, by day.",
    ),
  );
}
