"""The hardware: its name, its peak, and holding both sides to AVX2."""

import importlib
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

CPU_INFO = Path("/proc/cpuinfo").read_text()
HAS_AVX512 = "avx512f" in CPU_INFO


def describe(cores: int, avx2: bool) -> str:
    found = re.search(r"model name\s*: (.*)", CPU_INFO)
    vectors = ", AVX-512" if HAS_AVX512 and not avx2 else ", AVX2" if "avx2" in CPU_INFO else ""
    libraries = ", ".join(f"{n} {version(n)}" for n in ("numpy", "scipy", "numba", "pandas"))
    return f"{found[1] if found else platform.machine()}, {cores} cores{vectors}; {libraries}."


def hold_to_avx2(program: Path) -> None:
    """For the processes started from now on. hebbsim's own loops are chosen when it is built."""
    if HAS_AVX512 and b".avx512f" in program.read_bytes():
        raise SystemExit("--avx2 needs a hebbsim from ./configure CPPFLAGS=-DHEBB_NO_AVX512")
    umath = importlib.import_module("numpy._core._multiarray_umath")
    wide = [name for name in umath.__cpu_dispatch__ if "AVX512" in name or name == "X86_V4"]
    os.environ.update(
        OPENBLAS_CORETYPE="Haswell",
        NUMBA_CPU_NAME="haswell",
        NUMBA_CPU_FEATURES="",
        NPY_DISABLE_CPU_FEATURES=" ".join(wide),
    )


def peak(folder: Path, avx2: bool) -> float:
    """Operations a second, on all cores."""
    target = "-march=haswell" if avx2 else "-march=native"
    flags = ["-std=gnu23", "-O2", "-fopenmp", "-ffp-contract=fast", target]
    source = Path(__file__).with_name("peak.c")
    subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", folder / "peak"], check=True)
    return float(subprocess.check_output(folder / "peak"))
