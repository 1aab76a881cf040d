"""Lowers the graphs in testdata/ops/, runs them on JAX's XLA, and compares with TensorFlow's answers.

usage: recorded_on_jax.py TFPREP RECORDING...    (tests/ops/recording.py describes the format)
"""
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import jax
import ml_dtypes
import numpy as np
from jax.extend import backend, mlir

jax.config.update("jax_enable_x64", True)
CPU = backend.get_backend("cpu")
KINDS = {"s": "int", "u": "uint", "f": "float", "c": "complex"}
TOLERANCES = {"f64": 1e-9, "c128": 1e-9, "f32": 1e-4, "c64": 1e-4, "f16": 1e-2, "bf16": 4e-2}


def varint(data, at):
    value = shift = 0
    while data[at] & 128:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def fields(data):
    found, at = defaultdict(list), 0
    while at < len(data):
        tag, at = varint(data, at)
        value, at = varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        found[tag >> 3].append(value)
    return found


def array(data):
    tensor = fields(data)
    name = tensor[1][0].decode()
    dtype = {"pred": np.bool_, "bf16": ml_dtypes.bfloat16}.get(name) or KINDS[name[0]] + name[1:]
    return np.frombuffer(tensor[3][0], dtype).reshape(tensor[2])


def agrees(found, recorded, slack):
    """Under the rule of tests/support/recording.c."""
    expected, tolerance = array(recorded), TOLERANCES.get(fields(recorded)[1][0].decode())
    if (found.dtype, found.shape) != (expected.dtype, expected.shape):
        return False
    if not tolerance:
        return np.array_equal(found, expected)
    wide = np.complex128 if np.iscomplexobj(expected) else np.float64
    found, expected = (each.astype(wide).ravel().view(np.float64) for each in (found, expected))
    sizes = np.sort(np.abs(expected[np.isfinite(expected) & (expected != 0)]))
    typical = sizes[(sizes.size - 1) // 2] if sizes.size else 1e-3
    return np.allclose(found, expected, slack * tolerance, slack * tolerance * typical, equal_nan=True)


def fault(tfprep, case):
    with tempfile.NamedTemporaryFile(buffering=0) as config:
        config.write(case[3][0])
        module = subprocess.run([tfprep, "lower", "-c", config.name, "--wrap", "module"],
                                input=case[2][0], stdout=subprocess.PIPE, check=True).stdout
    try:
        program = CPU.compile_and_load(mlir.hlo_to_stablehlo(module), CPU.devices()[:1])
        results = program.execute([jax.device_put(array(each), CPU.devices()[0]) for each in case[4]])
    except jax.errors.JaxRuntimeError as error:
        return str(error).splitlines()[0][:200]
    wrong = [index for index, (found, recorded) in enumerate(zip(results, case[5], strict=True))
             if not agrees(np.asarray(found), recorded, case[6][0])]
    return f"results {wrong} differ" if wrong else None


def main(tfprep, *recordings):
    cases = {f"{path.stem}/{case[1][0].decode()}": case for path in map(Path, recordings)
             for case in map(fields, fields(path.read_bytes())[1]) if not case[7][0]}
    failures = 0
    for name, case in cases.items():
        if problem := fault(tfprep, case):
            print(f"{name}: {problem}", flush=True)
            failures += 1
    print(f"{len(cases) - failures} of {len(cases)} recorded cases agree on JAX's XLA")
    return failures > 0 or not cases


sys.exit(main(*sys.argv[1:]))
