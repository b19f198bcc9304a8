"""Making one processor round as older ones do."""

import platform

import numpy as np

from parlour.study.cluster import SCHEDULER_VARIABLE


def other_arithmetic() -> dict[str, dict[str, str]]:
    """By name, the environment in which OpenBLAS, NumPy and Numba imitate an older processor."""
    if platform.machine() != "x86_64":
        raise ValueError(f"tolerances are measured on x86-64, and this is {platform.machine()}")
    features = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    widest = [name for name in features if "512" in name or name == "X86_V4"]
    processors = [("Haswell", widest, "haswell"), ("Sandybridge", features, "generic")]
    return {
        core.lower(): {
            "OPENBLAS_CORETYPE": core,
            "NPY_DISABLE_CPU_FEATURES": " ".join(disabled),
            "NUMBA_CPU_NAME": numba_name,
            "NUMBA_CPU_FEATURES": "",
            SCHEDULER_VARIABLE: "",  # a cluster's workers would keep their own arithmetic
        }
        for core, disabled, numba_name in processors
    }
