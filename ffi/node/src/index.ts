// Local memory for apps and agents: text, speech and pictures in one SQLite
// file, corrections first. Start with Cortext.open, and give each user a scope.

export { Cortext, scope } from "./cortext.js";
export * from "./errors.js";
export type * from "./types.js";
