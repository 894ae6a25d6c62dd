// Sample sort. Each rank returns the keys that it held after each stage.
export default function sampleSort(comm, mpi) {
  const { rank, size } = comm;
  const { count, seed, skew } = mpi.args;
  const byValue = (a, b) => a.value - b.value;
  const made = Array.from({ length: count }, (_, i) => ({
    id: rank * count + i,
    value: random(seed, rank * count + i) ** skew,
  }));
  const sorted = made.toSorted(byValue);

  // From everyone's samples, all pick the same splitters.
  const samples = Array.from({ length: size }, (_, i) => sorted[Math.floor(((i + 0.5) * count) / size)]);
  const all = comm.allgather(samples).flat().sort(byValue);
  const splitters = Array.from({ length: size - 1 }, (_, i) => {
    return (all[(i + 1) * size - 1].value + all[(i + 1) * size].value) / 2;
  });

  // Rank r is to have the keys between splitters r - 1 and r.
  const buckets = Array.from({ length: size }, () => []);
  for (const key of sorted) buckets[splitters.filter((splitter) => splitter <= key.value).length].push(key);
  const received = comm.alltoall(buckets).flat();

  return { made, sorted, samples, splitters, received, merged: received.toSorted(byValue) };
}

// A number from 0 to 1 that looks random, but is always the same for one seed and key.
function random(seed, key) {
  let bits = seed * 4096 + key + 1;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return (bits >>> 0) / 2 ** 32;
}
