// Numbers and words, as people read them.

/** @param {number} chance */
export const percent = (chance, digits = 1) => `${(100 * chance).toFixed(digits)}%`;

/** @param {number} number */
export const signed = (number, digits = 0) => `${number < 0 ? "" : "+"}${number.toFixed(digits)}`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) => capitalised(text).replace(/[^.?]$/, "$&.");

/** @param {number} seconds Below 0 in overtime. */
export function clockTime(seconds) {
  const whole = Math.ceil(seconds);
  return `${whole < 0 ? "−" : ""}${Math.floor(Math.abs(whole) / 60)}:${String(Math.abs(whole) % 60).padStart(2, "0")}`;
}

/** @param {Date} date The time, if it is today; or else the day. */
export const when = (date, now = new Date()) =>
  date.toDateString() === now.toDateString()
    ? date.toLocaleTimeString([], { timeStyle: "short" })
    : date.toLocaleDateString([], { dateStyle: "medium" });

/** @param {Date} date One that is to come. */
export function fromNow(date, now = new Date()) {
  const minutes = Math.max(1, Math.round((date.getTime() - now.getTime()) / 60000));
  const hours = Math.round(minutes / 60);
  if (minutes < 90) return `in ${counted(minutes, "minute")}`;
  return `in ${hours < 24 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day")}`;
}
