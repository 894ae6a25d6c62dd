# Methods with a capital letter send NumPy's arrays as they lie in memory, which is far faster.
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
ROWS, COLUMNS = 2, 3

# Rank 0 has a matrix, and hands each rank two rows of it.
matrix = None
if comm.rank == 0:
    matrix = np.arange(comm.size * ROWS * COLUMNS, dtype=np.float64).reshape(-1, COLUMNS)
rows = np.empty((ROWS, COLUMNS))
comm.Scatter(matrix, rows, root=0)
print("has", rows.tolist())

sums = np.empty(COLUMNS)
comm.Reduce(rows.sum(axis=0), sums, op=MPI.SUM, root=0)
if comm.rank == 0:
    print("the columns add up to", sums.tolist())
