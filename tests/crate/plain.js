// Stands for what wasm-pack builds from a crate that does not use tutti-mpi.
export function main() {}
