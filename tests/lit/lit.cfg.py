"""Settings for lit. To run some of the tests by hand: lit -sv tests/lit/AREA."""

import os
import platform
import shutil
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
root = tests.parent.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
llvm_tools = lit_config.params.get("llvm_tools", "/usr/lib/llvm-22/bin")

config.name = "pleat"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests" / "lit")
config.substitutions.append(("%{build}", str(build)))
config.substitutions.append(("%{examples}", str(root / "examples")))
config.substitutions.append(("%{root}", str(root)))
config.substitutions.append(("%{link}", lit_config.params.get("link", "cc")))
config.substitutions.append(("%{python}", sys.executable))

path = os.pathsep.join([str(build), llvm_tools, os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["PLEAT_CACHE_DIR"] = os.environ.get("PLEAT_CACHE_DIR", str(build / "kernels"))

# A sanitizer's usual exit status is 1, which `not pleat` would take for a clean error.
config.environment["ASAN_OPTIONS"] = "abort_on_error=1"
config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"

# For `REQUIRES: mlir-opt` and `%if mlir-opt %{ ... %}`.
if shutil.which("mlir-opt", path=llvm_tools):
    config.available_features.add("mlir-opt")

# After `make plugin`.
if (build / "libpleat-mlir.so").exists():
    config.available_features.add("plugin")
config.substitutions.append(("%{mlir}", f"mlir-opt --load-pass-plugin={build}/libpleat-mlir.so"))

# An older MLIR, for the remedies that need one.
if shutil.which("mlir-opt-19"):
    config.available_features.add("mlir-opt-19")

# A sanitizer slows the reference engine thirty times, so it sees long runs on the native one alone.
is_sanitized = "sanitize" in lit_config.params.get("link", "")
engines = "native" if is_sanitized else "reference,native"
config.substitutions.append(("%{long-check}", f"pleat check --engine={engines}"))

# It also needs more address space than an emulator or a `ulimit -v` leaves.
if not is_sanitized:
    config.available_features.add("no-sanitizer")
    if shutil.which("qemu-x86_64") and platform.machine() == "x86_64":
        config.available_features.add("qemu")

if Path("/usr/share/i18n/locales/de_DE").exists():
    config.available_features.add("locales")

# With `--param emulated`, the pleat under test does not see this processor.
if "emulated" not in lit_config.params and "avx2" in Path("/proc/cpuinfo").read_text().split():
    config.available_features.add("avx2")
