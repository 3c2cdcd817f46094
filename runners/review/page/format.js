// Figures and names as the page writes them.

export const KINDS = {
  untranslated: "Untranslated",
  term: "Term conflict",
  later: "Later episode",
  score: "Low score",
  rescued: "Rescued",
  disagreement: "Disagreement",
  norm: "Over a norm",
};

export function clock(ms, { exact = false } = {}) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = ms >= 3600e3 ? `${Math.floor(ms / 3600e3)}:` : "";
  const fraction = exact ? `.${two((ms % 1000) / 10)}` : "";
  return `${hours}${two((ms / 60e3) % 60)}:${two((ms / 1000) % 60)}${fraction}`;
}

export function figure(number) {
  return number.toLocaleString("en");
}

export function count(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function usd(amount) {
  const digits = amount > 0 && amount < 0.01 ? 4 : 2;
  const shown = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return `$${amount.toLocaleString("en", shown)}`;
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function roleName(role) {
  return role.replace("memory-keeper", "memory keeper");
}

export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
