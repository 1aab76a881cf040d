"""contenders.py NAME MODEL_FOLDER THREADS CC builds and runs one contender on one model.

It checks the results against TensorFlow's, and prints a line of JSON. Then, for each count on standard input,
it makes that many calls and prints the seconds. What a peer builds is kept in the model's folder.
"""
import ctypes
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import time
import timeit
from ctypes import byref, c_long, c_size_t, c_void_p
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
TENSORFLOW = Path(sysconfig.get_path("purelib"), "tensorflow")
TOLERANCE = 1e-2  # Of each value, plus as much of a typical one: ResNet-50's sums are long.


def run(*words, **options):
    subprocess.run(list(map(str, words)), check=True, stdout=sys.stderr, **options)


def address(array):
    return c_void_p(array.ctypes.data)


def repeater(function, *arguments):
    repeat = ctypes.CDLL(os.environ["REPEAT"]).repeat
    arguments = [*arguments, None, None][:3]
    return lambda count: timeit.timeit(lambda: repeat(c_long(count), function, *arguments), number=1)


def run_on_own_buffers(seconds_for, argument, result):
    for index, array in enumerate(INPUTS):
        ctypes.memmove(argument(index), address(array), array.nbytes)
    seconds_for(1)
    for index, array in enumerate(RESULTS):
        ctypes.memmove(address(array), result(index), array.nbytes)
    return seconds_for


def tfprep():
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run(os.environ["TFPREP"], "compile", FOLDER / "graph.pb", "-c", FOLDER / "config.pbtxt", "--threads", THREADS,
            "-o", f"{folder}/model")
        run(*shlex.split(CC), *["-fopenmp"] * (THREADS > 1), "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm",
            cwd=folder)
        FACTS["build_seconds"] = time.perf_counter() - start
        FACTS["workspace"] = int(re.search(r"WORKSPACE_BYTES (\d+)", Path(folder, "model.h").read_text())[1])
        model = ctypes.CDLL(f"{folder}/model.so")
    pointers = [(c_void_p * len(arrays))(*map(address, arrays)) for arrays in (INPUTS, RESULTS)]
    seconds_for = repeater(model.model_invoke, ctypes.create_string_buffer(FACTS["workspace"]), *pointers)
    seconds_for(1)
    return seconds_for


def build_with_tfcompile(folder):
    os.environ["XLA_FLAGS"] = f"--xla_cpu_multi_thread_eigen={str(THREADS > 1).lower()}"
    from tensorflow.python import _pywrap_tfcompile
    folder.mkdir(exist_ok=True)
    cpu = re.search(r"-march=\s+(\S+)", subprocess.getoutput("gcc -march=native -Q --help=target"))[1]
    _pywrap_tfcompile.Compile(
        graph=f"{FOLDER}/graph.pb", config=f"{FOLDER}/config.pbtxt", target_triple="x86_64-pc-linux", target_cpu=cpu,
        cpp_class="Model", entry_point="entry", out_header=f"{folder}/model.h",
        out_function_object=f"{folder}/model.o", out_metadata_object=f"{folder}/metadata.o")
    compiler = ["g++", "-std=c++17", "-O2", "-march=native", "-DNDEBUG", "-w", "-fPIC", "-pthread",
                f"-I{TENSORFLOW}/include", f"-I{sys.prefix}/include"]
    runtime = []
    for source in ("tensorflow/compiler/tf2xla/xla_compiled_cpu_function", "xla/cpu_function_runtime",
                   "xla/executable_run_options"):
        runtime.append(FOLDER.parent / f"{Path(source).name}.o")
        if not runtime[-1].exists():
            run(*compiler, "-c", f"{TENSORFLOW}/xla_aot_runtime_src/{source}.cc", "-o", runtime[-1])
    run(*compiler, "-shared", f"-I{folder}", HERE / "tfcompile.cc", *runtime, folder / "model.o", folder / "metadata.o",
        "-o", folder / "model.so", "-fuse-ld=gold", f"-L{TENSORFLOW}", f"-L{sys.prefix}/lib",
        "-l:libtensorflow_cc.so.2", f"-Wl,--disable-new-dtags,-rpath,{TENSORFLOW}:{sys.prefix}/lib")


def tfcompile():
    library = FOLDER / f"tfcompile-{THREADS}/model.so"
    if not library.exists():
        build_with_tfcompile(library.parent)
    library = ctypes.CDLL(library)
    library.model_new.restype = library.model_argument.restype = library.model_result.restype = c_void_p
    model = c_void_p(library.model_new(THREADS))
    return run_on_own_buffers(repeater(library.model_run, model), lambda i: library.model_argument(model, i),
                              lambda i: library.model_result(model, i))


def tflite():
    import tensorflow as tf

    def load(content):
        interpreter = tf.lite.Interpreter(model_content=content, num_threads=THREADS)
        interpreter.allocate_tensors()
        return interpreter

    path = FOLDER / "model.tflite"
    if not path.exists():
        converter = tf.compat.v1.lite.TFLiteConverter
        path.write_bytes(converter.from_frozen_graph(str(FOLDER / "graph.pb"), FEEDS, FETCHES).convert())
    # Python's cost for a call is measured on a model that does nothing, and taken off.
    nothing = tf.function(lambda x: x).get_concrete_function(tf.TensorSpec([1]))
    idle = load(tf.lite.TFLiteConverter.from_concrete_functions([nothing]).convert())
    overhead = min(timeit.repeat(idle.invoke, number=1000, repeat=20)) / 1000
    model = load(path.read_bytes())
    for details, array in zip(model.get_input_details(), INPUTS):
        model.set_tensor(details["index"], array)
    model.invoke()
    for details, array in zip(model.get_output_details(), RESULTS):
        array[...] = model.get_tensor(details["index"])
    return lambda count: max(timeit.timeit(model.invoke, number=count) - overhead * count, 1e-9)


def openvino():
    library = ctypes.CDLL(next(Path(os.environ["OPENVINO"], "lib").glob("libopenvino_c.so.*.*")))

    def make(function, *arguments, after=()):
        made = c_void_p()
        if getattr(library, function)(*arguments, byref(made), *after):
            sys.exit(f"{function} fails")
        return made

    def data_of(node):
        return make("ov_tensor_data", make("ov_infer_request_get_tensor", request, f"{node}:0".encode()))

    settings = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": "NO",
                "INFERENCE_NUM_THREADS": THREADS}
    words = [str(word).encode() for pair in settings.items() for word in pair]
    model = make("ov_core_compile_model_from_file", make("ov_core_create"), bytes(FOLDER / "graph.pb"), b"CPU",
                 c_size_t(len(words)), after=words)
    request = make("ov_compiled_model_create_infer_request", model)
    return run_on_own_buffers(repeater(library.ov_infer_request_infer, request), lambda i: data_of(FEEDS[i]),
                              lambda i: data_of(FETCHES[i]))


if __name__ == "__main__":
    FOLDER, THREADS, CC = Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
    FEEDS, FETCHES = json.loads((FOLDER / "names.json").read_text()).values()
    INPUTS, ANSWERS = (list(np.load(FOLDER / f"{name}.npz").values()) for name in ("inputs", "answers"))
    RESULTS, FACTS = [np.full_like(answer, -1) for answer in ANSWERS], {}
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # The converters chatter.
    seconds_for = {f.__name__: f for f in (tfprep, tfcompile, tflite, openvino)}[sys.argv[1]]()
    for result, answer in zip(RESULTS, ANSWERS):
        if not np.allclose(result, answer, TOLERANCE, TOLERANCE * np.median(np.abs(answer))):
            sys.exit("its answer is not TensorFlow's")
    print(json.dumps(FACTS), file=replies)
    for line in sys.stdin:
        print(seconds_for(int(line)), file=replies)
