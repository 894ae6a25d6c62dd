"""mpi4py's calls, by the method of bench.c: bench.py SECONDS_PER_CASE"""

import sys

import numpy as np
from mpi4py import MPI

BATCHES = 5
WARM_UP_SECONDS = 0.02
DOUBLES = (1, 1024, 131072)

comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
peer = 1 - rank


def buffer_cases(n):
    """Gives each label and step, which takes the root, once rank 0 has checked what the step delivers."""
    out, into = np.full(n * size, rank + 1.0), np.zeros(n * size)
    part, room = out[:n], into[:n]
    everyone = np.repeat(np.arange(size) + 1.0, n)
    total = np.full(n, size * (size + 1) / 2)

    def pingpong(_):
        if rank == 0:
            comm.Send(part, peer)
            comm.Recv(room, peer)
        else:
            comm.Recv(room, peer)
            comm.Send(part, peer)

    def exchange(_):
        MPI.Request.Waitall([comm.Irecv(room, peer), comm.Isend(part, peer)])

    cases = {
        "pingpong": (pingpong, np.full(n, 2.0)),
        "exchange": (exchange, np.full(n, 2.0)),
        "bcast": (lambda root: comm.Bcast(part if rank == root else room, root), np.full(n, 2.0)),
        "scatter": (lambda root: comm.Scatter(out, room, root), np.full(n, 2.0)),
        "gather": (lambda root: comm.Gather(part, into, root), everyone),
        "reduce": (lambda root: comm.Reduce(part, room, MPI.SUM, root), total),
        "allreduce": (lambda _: comm.Allreduce(part, room), total),
        "allgather": (lambda _: comm.Allgather(part, into), everyone),
        "alltoall": (lambda _: comm.Alltoall(out, into), everyone),
    }
    for name, (step, expected) in cases.items():
        into.fill(0)
        step(0)
        step(1)
        assert rank != 0 or np.array_equal(into[: len(expected)], expected), name
        yield f"{name.capitalize()} {8 * n}", step


def object_cases(kind, payload, value):
    def pingpong(_):
        if rank == 0:
            comm.send(value, peer)
            return comm.recv(source=peer)
        received = comm.recv(source=peer)
        comm.send(received, peer)
        return received

    cases = {
        "pingpong": pingpong,
        "bcast": lambda root: comm.bcast(value if rank == root else None, root),
        "gather": lambda root: (comm.gather(value, root) or [value])[-1],
        "allgather": lambda _: comm.allgather(value)[-1],
    }
    for name, step in cases.items():
        assert np.array_equal(step(0), value), name
        yield f"{name}_{kind} {payload}", step


def batch(step, steps):
    comm.Barrier()
    start = MPI.Wtime()
    for index in range(steps):
        step(index % size)
    return comm.allreduce(MPI.Wtime() - start, MPI.MAX)


def measure(label, step, seconds):
    """Gives each batch's microseconds for a call."""
    steps, slow = 2, 0
    # Two long batches in a row end the calibration, so that one cold batch cannot.
    while slow < 2:
        slow = slow + 1 if batch(step, steps) >= seconds / BATCHES / 2 else 0
        steps *= 1 if slow else 2
    legs = 2 if label.lower().startswith("pingpong") else 1
    return [batch(step, steps) / steps / legs * 1e6 for _ in range(BATCHES)]


def all_cases():
    """The labels of buffer calls start with a capital, as their methods do."""
    for n in DOUBLES:
        yield from buffer_cases(n)
    yield "allreduce_number 8", lambda _: comm.allreduce(1.5)
    yield from object_cases("dict", 32, {"step": 1, "label": "frame", "scale": 0.5, "done": False})
    yield from object_cases("list", 8192, [index / 3 for index in range(1024)])
    yield from object_cases("array", 1048576, np.ones(131072))


assert size == 2, "the benchmark needs 2 ranks"
# While a browser or Node compiles the hot code anew, its threads take the ranks' cores.
for label, step in all_cases():
    measure(label, step, WARM_UP_SECONDS)
for label, step in all_cases():
    for figure in measure(label, step, float(sys.argv[1])):
        if rank == 0:
            print(f"{label} {figure:.4f}")
