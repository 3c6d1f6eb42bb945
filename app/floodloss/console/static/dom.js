// Building elements. Text is only ever added as text.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child != null && child !== false));
  return made;
}

/** A message of the server's, with what stands between backticks as code. */
export function message(text) {
  return text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));
}

/** Show an error in its place, or with none, clear the place. */
export function report(place, error) {
  place.hidden = !error;
  place.replaceChildren(...(error ? message(error.message) : []));
  if (error) place.scrollIntoView({ block: "nearest" });
}

/** Whole numbers in full, and others to some significant digits. */
export function figure(number, digits = 4) {
  const isWhole = Number.isInteger(number) || Math.abs(number) >= 10 ** digits;
  const options = isWhole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  return number.toLocaleString("en", options);
}

export function setOptions(select, options, chosen) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
}
