# Every rank runs this program. Press Run, or Ctrl+Enter.
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
following, previous = (rank + 1) % size, (rank - 1) % size

# A token goes round the ring, and each rank adds its number.
if rank == 0:
    comm.send(0, dest=following)
token = comm.recv(source=previous)
print(f"got {token} from rank {previous}")
if rank != 0:
    comm.send(token + rank, dest=following)

# A collective does the same in one call.
total = comm.reduce(rank, op=MPI.SUM, root=0)
if rank == 0:
    print(f"ring: {token}, reduce: {total}")
