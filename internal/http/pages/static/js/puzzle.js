// Finds a number that, after a prefix, gives a SHA-256 with enough leading zero bits. Browsers offer no hashing to a page
// on plain HTTP, which is how a hall's server is often reached. So here is the hash of FIPS 180-4, for one block.

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime !== 0)) primes.push(n);
const fraction = (/** @type {number} */ root) => (root % 1) * 2 ** 32;
const constants = Int32Array.from(primes, (prime) => fraction(Math.cbrt(prime)));
const initial = Int32Array.from(primes.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));

const turn = (/** @type {number} */ x, /** @type {number} */ by) => (x >>> by) | (x << (32 - by));
const words = new Int32Array(64);

/**
 * @param {string} text At most 55 characters of ASCII.
 * @returns {number} The first 32 bits of its hash.
 */
function firstWord(text) {
  words.fill(0, 0, 16);
  for (let i = 0; i <= text.length; i++)
    words[i >> 2] |= (i < text.length ? text.charCodeAt(i) : 0x80) << (24 - 8 * (i & 3));
  words[15] = 8 * text.length;
  for (let i = 16; i < 64; i++) {
    const x = words[i - 15];
    const y = words[i - 2];
    words[i] =
      words[i - 16] +
      (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) +
      words[i - 7] +
      (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
  }
  let { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f, 6: g, 7: h } = initial;
  for (let i = 0; i < 64; i++) {
    const first =
      (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + words[i]) | 0;
    const second = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  return (initial[0] + a) | 0;
}

/**
 * @param {string} prefix
 * @param {number} bits
 * @returns {Promise<string>} The prefix with its number.
 */
export async function solve(prefix, bits) {
  for (let number = 0; ; number++) {
    // The page stays alive meanwhile.
    if (number % 100_000 === 0) await new Promise((resolve) => setTimeout(resolve));
    if (Math.clz32(firstWord(prefix + number)) >= bits) return prefix + number;
  }
}
