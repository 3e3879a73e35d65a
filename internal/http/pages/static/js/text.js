// The catalogue, for the few things that scripts say. The server makes it from the calls below.

export const language = document.documentElement.lang;

/** @type {Record<string, string>} */
const catalogue = language === "en" ? {} : (await import(`./catalogue-${language}.js`)).default;

/**
 * @param {string} english A literal in double quotes, with %s or %d for each argument.
 * @param {...(string | number)} args
 * @returns {string}
 */
export function t(english, ...args) {
  let next = 0;
  return (catalogue[english] ?? english).replace(/%(?:\[(\d)\])?[sd]/g, (_verb, position) =>
    String(args[position ? position - 1 : next++]),
  );
}
