/** The units in which a problem gives its limits, in bytes. */
export const [KiB, MiB] = [2 ** 10, 2 ** 20];
