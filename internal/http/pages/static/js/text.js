// The catalogue, for the few things that scripts say. The server makes it from the calls below.

export const language = document.documentElement.lang;

/** @type {Record<string, {other: string, forms?: Record<string, string>}>} */
const catalogue = (await import(`./catalogue-${document.documentElement.dataset.catalogue}.js`)).default;

const plurals = new Intl.PluralRules(language);

/**
 * @param {string} english A literal in double quotes, with %s or %d for each argument. The first
 *   argument that is a number chooses the plural form.
 * @param {...(string | number)} args
 * @returns {string}
 */
export function t(english, ...args) {
  let next = 0;
  const { other = english, forms } = catalogue[english] ?? {};
  const format = forms?.[plurals.select(args.find((arg) => typeof arg === "number") ?? 0)] ?? other;
  return format.replace(/%(?:\[(\d)\])?[sd]/g, (_verb, position) =>
    String(args[position ? position - 1 : next++]),
  );
}
