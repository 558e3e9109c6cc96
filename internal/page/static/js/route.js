// The reader's place is in the address's fragment: #view=topics&scope=work&topic=Ana.

export const currentPlace = () => new URLSearchParams(location.hash.slice(1));

/**
 * Returns the address of a place, in the current scope unless it names another.
 * @param {Record<string, string>} place
 */
export function href(place) {
  const scope = currentPlace().get("scope");
  return `#${new URLSearchParams({ ...(scope && { scope }), ...place })}`;
}

/** @param {Topic} topic */
export const topicHref = (topic) => href({ view: "topics", topic: topic.name, of: topic.scope });

/** Returns the one scope that stands for a choice, where "all of them" will not do. @param {string} scope */
export const oneScope = (scope) => (scope === "/" ? "personal" : scope);
