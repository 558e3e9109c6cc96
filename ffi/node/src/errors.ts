/** The base of all of Cortext's errors, and any failure with no kind of its own, such as a full disk. */
export class CortextError extends Error {
  override readonly name: string = this.constructor.name;
}

/** The input was refused, and nothing was changed. */
export class InvalidError extends CortextError {}

/** No such memory or edge is in the scope. */
export class NotFoundError extends CortextError {}

/** The store was closed. */
export class ClosedError extends CortextError {}

/** The store was made with another model. `reindex` converts it. */
export class OtherModelError extends CortextError {}

/** The key is missing or wrong, or was given for a plain store. */
export class WrongKeyError extends CortextError {}

/** The database server cannot be reached. A write that was under way may have happened. */
export class UnavailableError extends CortextError {}

/** The picture or speech model could not be had. */
export class NoModelError extends CortextError {}

/** The file does not hold what was written to it. `check` says more. */
export class DamagedError extends CortextError {}

/** The memories are forgotten, but a reader kept their bytes in the file until the next write. */
export class NotErasedError extends CortextError {}

/** Some items of a bulk call failed, and the rest were done. */
export class PartialError<Result = unknown> extends CortextError {
  /** What the call would have returned. In a list, an error stands for each item that failed. */
  readonly result: Result;

  constructor(message: string, result: Result) {
    super(message);
    this.result = result;
  }
}
