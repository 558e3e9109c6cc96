import { svg } from "./dom.js";

const strokes = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
  memories: "M12 6.5C10 5 7 4.5 4 5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5V5c-3-.5-6 0-8 1.5Zm0 0v13",
  topics:
    "M12 3a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM5.5 15a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Zm13 0a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM10.7 7.8l-4 7.4m6.6-7.4 4 7.4M8 17.5h8",
  activity: "M3 12h4l2.5-7 5 14 2.5-7h4",
  companion:
    "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8Zm0-5v2m0 14v2M3 12h2m14 0h2M5.6 5.6 7 7m10 10 1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z",
  add: "M12 5v14M5 12h14",
  close: "m6 6 12 12M18 6 6 18",
  down: "m7 10 5 5 5-5",
  back: "m14 6-6 6 6 6",
  open: "m10 6 6 6-6 6",
  correct: "m4 20 1-4.5L16 4.5 19.5 8l-11 11Zm10-13.5 3.5 3.5",
  picture: "M4 5h16v14H4Zm0 11 5-5 4 4 2.5-2.5L20 17M15.5 9h.1",
  microphone: "M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3Zm-6 8a6 6 0 0 0 12 0m-6 6v4",
  overheard: "M7 9.5a5.5 5.5 0 0 1 11 0c0 3.5-3.5 4-3.5 7.5a3.2 3.2 0 0 1-6.2 1m2.2-8.5a2 2 0 0 1 4 0",
};

/** Returns a decorative icon. @param {keyof typeof strokes} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: strokes[name] }));
