"""lit's settings for test/translate and test/integration.

By hand:  lit-22 -v test/translate/NAME.c  (add --param build=DIR unless DIR is build/)

  %acc2cuda        the translator; with no -o it prints the generated code
  %cc, %cxx        the drivers
  %info            acc2cuda-info
  %nvhpc           the folder of nvc, nvc++, pgcc and pgc++
  %root, %build    the checkout and its build folder
  %cmake           the CMake that configured it

FileCheck, not, count and split-file are on PATH. REQUIRES may name nvcc, gpu, no-gpu, cuda12,
cuda-libraries, gcc14 (or later), static-llvm, and the optional programs listed below.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats

# lit runs this file with these two defined.
config: Any = globals()["config"]
params: dict[str, str] = globals()["lit_config"].params

root = Path(__file__).resolve().parent.parent
build = Path(params.get("build", root / "build")).resolve()
programs = build / "bin"

config.name = "acc2cuda"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs", "fuzz", "random", "run", "unit"]
config.test_source_root = str(root / "test")
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [params.get("llvm", "/usr/lib/llvm-22/bin"), os.environ["PATH"]])
for name in ("HOME", "CUDA_HOME", "CUDA_PATH", "ACC2CUDA_CC", "ACC2CUDA_CXX", "ACC2CUDA_NVCC"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

for name, path in {
    "%acc2cuda": programs / "acc2cuda",
    "%cc": programs / "acc2cuda-cc",
    "%cxx": programs / "acc2cuda-c++",
    "%info": programs / "acc2cuda-info",
    "%nvhpc": build / "libexec/acc2cuda/nvhpc",
    "%root": root,
    "%build": build,
    "%cmake": Path(params.get("cmake", "cmake")),
}.items():
    config.substitutions.append((name, shlex.quote(str(path))))

for name in "ccache chromium-headless-shell dpkg-deb gdb git make mpicc ninja pkg-config".split():
    if shutil.which(name):
        config.available_features.add(name)
if Path("/usr/include/eigen3").is_dir():
    config.available_features.add("eigen")
if (build / "lib/libacc2cuda_rt_cuda.a").exists():
    config.available_features.add("nvcc")
    headers = [str(programs / "acc2cuda-cc"), "-acc", "-E", "-includecublas_v2.h",
               "-includecufft.h", str(root / "test/integration/Inputs/sum.c")]
    if subprocess.run(headers, capture_output=True).returncode == 0:
        config.available_features.add("cuda-libraries")
if int(subprocess.check_output(["g++", "-dumpversion"], text=True).split(".")[0]) >= 14:
    config.available_features.add("gcc14")
if (build / "oldest/bin/nvcc").exists():
    config.available_features.add("cuda12")
if "ACC2CUDA_STATIC_LLVM:BOOL=ON" in (build / "CMakeCache.txt").read_text():
    config.available_features.add("static-llvm")
best_target = subprocess.check_output([programs / "acc2cuda-info", "--target"], text=True)
config.available_features.add("gpu" if best_target.strip() == "gpu" else "no-gpu")
