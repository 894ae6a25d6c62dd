"""Runs a program as `python` would. interpreter.ts calls these functions, with JSON for argument and result."""

import atexit
import contextlib
import gc
import importlib
import importlib.util
import io
import json
import linecache
import os
import pickle  # For mpi4py, which would otherwise compile it in every job.
import socket
import sys
import time
import traceback
import types

import mpi4py

# Python's own files and the wheels lie here.
LIBRARY = "/lib/python3"
# Writing a number of seconds to it sleeps, with MPI progressing.
SLEEP_DEVICE = "/dev/sleep"
MAX_FRAMES = 100
# That of rank 0, as in C.
FIRST_PID = 1001
# Those that seed themselves when they are imported.
SEEDED = ("random", "numpy.random")


def replace(module, name, function):
    # Like the built-in function before it, it must not become a method when a class keeps it.
    setattr(module, name, staticmethod(function))


def sleep(seconds, /):
    if not seconds >= 0:
        raise ValueError("sleep length must be non-negative")
    with open(SLEEP_DEVICE, "wb", buffering=0) as device:
        device.write(repr(float(seconds)).encode())


replace(time, "sleep", sleep)
sys.path.remove("")
sys.dont_write_bytecode = True
sys.excepthook = sys.__excepthook__
sys.stdout.reconfigure(line_buffering=True)
sys.stderr.reconfigure(line_buffering=True)


def preload(names):
    for name in json.loads(names):
        # The program meets the same error when it imports the module.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    return "null"


def is_own(file):
    return not file.startswith((LIBRARY, "<", "src/mpi4py/"))


def callers(_):
    """The program's functions that are under way, innermost first."""
    frames = []
    frame = sys._getframe()
    while (frame := frame.f_back) and len(frames) < MAX_FRAMES:
        code = frame.f_code
        if is_own(code.co_filename):
            frames.append({"name": code.co_name, "file": shown(code.co_filename), "line": frame.f_lineno})
    return json.dumps(frames)


def shown(file):
    return file.removeprefix(start_folder)


def flush(_=None):
    """Writes out what the streams and files of a failing program hold."""
    files = [each for each in gc.get_objects() if issubclass(type(each), io.IOBase.__base__)]
    for file in files:
        # The first failure is the one to report.
        with contextlib.suppress(Exception):
            file.flush()
    return "null"


def identify(rank, hostname):
    """Pyodide gives every rank the same process id and host name, with which programs seed generators and name files."""
    system = os.uname()
    named = os.uname_result((system.sysname, hostname, *system[2:]))
    replace(os, "getpid", lambda: FIRST_PID + rank)
    replace(os, "uname", lambda: named)
    replace(socket, "gethostname", lambda: hostname)


def refine_clock():
    """Pyodide's time of day counts whole milliseconds, too few for the programs that time a message by it."""
    ticks = time.perf_counter_ns
    epoch = time.time_ns() - ticks()
    replace(time, "time_ns", lambda: epoch + ticks())
    replace(time, "time", lambda: (epoch + ticks()) / 1e9)


def enter(job):
    global start_folder
    identify(job["rank"], job["hostname"])
    refine_clock()
    os.chdir(job["folder"])
    start_folder = os.path.join(os.getcwd(), "")
    os.environ.update(job["env"])
    sys.argv = job["args"]
    home = os.path.dirname(os.path.realpath(job["path"]))
    given = [os.path.abspath(each) for each in job["env"].get("PYTHONPATH", "").split(os.pathsep) if each]
    sys.path[:0] = [home, *given]
    for name in SEEDED:
        if name in sys.modules:
            sys.modules[name].seed()
    # The program's own modules come before the library's, of which Pyodide has imported many.
    for name in os.listdir(home) if os.path.isdir(home) else []:
        stem, extension = os.path.splitext(name)
        origin = getattr(getattr(sys.modules.get(stem), "__spec__", None), "origin", None)
        if extension == ".py" and origin and origin.startswith(LIBRARY):
            del sys.modules[stem]


def execute(source, name):
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = os.path.abspath(name)
    module.__builtins__ = sys.modules["builtins"]
    source = source.removeprefix("\ufeff") if isinstance(source, str) else bytes(source)
    code = compile(source, name, "exec")
    text = source if isinstance(source, str) else importlib.util.decode_source(source)
    linecache.cache[name] = (len(text), None, io.StringIO(text, None).readlines(), name)
    exec(code, vars(module))


def status_of(code):
    if code is None or isinstance(code, int):
        return int(code or 0) & 0xFF
    print(code, file=sys.stderr)
    return 1


def describe(error):
    own = [each for each in traceback.extract_tb(error.__traceback__) if is_own(each.filename)]
    place = (own[-1].filename, own[-1].lineno) if own else None
    if isinstance(error, SyntaxError) and error.filename and is_own(error.filename):
        place = (error.filename, error.lineno)
    lines = traceback.format_exception_only(error)
    return {
        "summary": next(line for line in lines if not line.startswith(" ")).splitlines()[0],
        "traceback": "".join(traceback.format_exception(error)).rstrip(),
        "place": place and {"file": shown(place[0]), "line": place[1]},
        "isSyntax": isinstance(error, SyntaxError) and not own,
        "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
    }


def main(text):
    job = json.loads(text)
    enter(job)
    status = 0
    try:
        execute(job["source"], job["args"][0])
    except SystemExit as request:
        status = status_of(request.code)
    except BaseException as error:
        while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
            error.__traceback__ = error.__traceback__.tb_next
        exception = describe(error)
        if sys.excepthook is not sys.__excepthook__:
            with contextlib.suppress(Exception, SystemExit):
                sys.excepthook(type(error), error, error.__traceback__)
        flush()
        return json.dumps({"status": 1, "exception": exception})
    # Now, while their calls of MPI can still be given a line.
    atexit._run_exitfuncs()
    if status:
        flush()
    return json.dumps({"status": status})
