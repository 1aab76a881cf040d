"""Writes the portable artifacts of testdata/stablehlo/. Run it with a Python that has JAX 0.9.

NAME.VERSION.mlirbc takes no argument, and NAME.npy holds JAX's results for it, flattened and joined.
The artifacts without a version in their name are for the command line and for XlaCallModule.
"""
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import export, lax
from jax.extend import backend
from jaxlib.mlir.dialects import stablehlo

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_num_cpu_devices", 2)
jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
jax.config.update("jax_traceback_in_locations_limit", 1)
FOLDER = Path(__file__).resolve().parent.parent / "testdata/stablehlo"
EACH_BYTECODE_VERSION = ["0.9.0", "0.10.0", "0.12.0", "0.14.0", "1.0.0", "1.13.0"]
NUMBERS = np.random.default_rng(1).normal(size=200).astype(np.float32)


def some(*dims):
    return jnp.asarray(NUMBERS[:np.prod(dims)].reshape(dims))


def save(name, module, version="1.8.0"):
    (FOLDER / f"{name}.mlirbc").write_bytes(stablehlo.serialize_portable_artifact_str(module, version))


def save_as_exported(name, function, *arguments):
    """JAX's own serialisation keeps Shardy's dialect beside VHLO."""
    (FOLDER / f"{name}.mlirbc").write_bytes(export.export(jax.jit(function))(*arguments).mlir_module_serialized)


def exported(function, *arguments, **options):
    return export.export(jax.jit(function), **options)(*arguments).mlir_module()


def record(name, module, versions):
    cpu = backend.get_backend("cpu")
    results = cpu.compile_and_load(module, cpu.devices()[:1]).execute([])
    np.save(FOLDER / f"{name}.npy", np.concatenate([np.asarray(part).astype(np.float64).ravel() for part in results]))
    for version in versions:
        save(f"{name}.{version}", module, version)


def network():
    x = lax.conv_general_dilated(some(1, 4, 5, 4), some(2, 3, 2, 6), (1, 2), [(1, 0), (2, 1)], (2, 1), (1, 2),
                                 ("NHWC", "HWIO", "NCHW"), feature_group_count=2)
    pool = lambda x: lax.reduce_window(x, -np.inf, lax.max, (1, 1, 3, 2), (1, 1, 2, 1), "SAME")  # noqa: E731
    rows = pool(x).reshape(6, -1)
    _, sums = lax.scan(lambda total, row: (total + jnp.tanh(row),) * 2, rows[0], rows)
    index = jnp.argmax(rows[0]).astype(jnp.int32)
    return (jax.grad(lambda x: pool(x).sum())(x)[0, 0], jnp.einsum("ab,cb->ca", sums, rows[:2], precision="highest"),
            lax.switch(index % 3, [jnp.sin, jnp.exp, jnp.floor], rows[1]),
            jnp.sort(rows[2])[::-2], jnp.argsort(rows[3]),
            rows[jnp.array([4, 1])].at[jnp.array([1, 1, 0]), 2].add(1), lax.dynamic_slice(rows, (index, index), (2, 3)),
            lax.pad(rows[:2, :2].T, np.float32(7), [(1, -1, 1), (0, 2, 0)]), jnp.asarray(NUMBERS[:11] > 0))


def numerics():
    x, square = some(3, 4), some(3, 3) @ some(3, 3).T + 3 * jnp.eye(3, dtype=jnp.float32)
    twice = lax.composite(lambda x: 2 * x, name="example.twice")
    state, bits = lax.rng_bit_generator(jnp.arange(4, dtype=jnp.uint32), (3,), jnp.uint16,
                                        lax.RandomAlgorithm.RNG_PHILOX)
    return (twice(x), *lax.top_k(x, 2), *lax.approx_min_k(x, 2), lax.erf(x), jnp.sinh(x), jnp.tan(x),
            abs(jnp.fft.rfft(x)), lax.reduce_precision(x, 5, 2), x.astype(jnp.float8_e4m3fn),
            jnp.array([-8, 7, 1], jnp.int4), state, bits,
            jnp.take_along_axis(x, jnp.array([[1], [3], [0]]), 1), lax.optimization_barrier((square, x))[0],
            lax.bitcast_convert_type(x[0], jnp.uint8), jnp.where(x[0, 0] > 0, x, -x))


# What JAX does not write, or only for symbolic shapes.
RARE = """
func.func private @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.add %x, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func @main()
    -> (tensor<3x4x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<f32>, tensor<2x3xf32>, tensor<2x2xf32>) {
  %m = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %v = stablehlo.constant dense<[1.0, -1.0, 2.0]> : tensor<3xf32>
  %spread = stablehlo.broadcast_in_dim %m, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x4x2xf32>
  %product = stablehlo.dot %m, %v : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  %rows = stablehlo.broadcast %product, sizes = [2] : (tensor<2xf32>) -> tensor<2x2xf32>
  %once = call @twice(%product) : (tensor<2xf32>) -> tensor<2xf32>
  %again = call @twice(%once) : (tensor<2xf32>) -> tensor<2xf32>
  %pair = stablehlo.tuple %again, %v : tuple<tensor<2xf32>, tensor<3xf32>>
  %first = stablehlo.get_tuple_element %pair[0] : (tuple<tensor<2xf32>, tensor<3xf32>>) -> tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %bounded = stablehlo.set_dimension_size %v, %two, dim = 0
      : (tensor<3xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<3>>
  %sum = stablehlo.reduce(%bounded init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<?xf32, #stablehlo.bounds<3>>, tensor<f32>) -> tensor<f32>
  %mapped = "stablehlo.map"(%m) ({
  ^bb0(%x: tensor<f32>):
    %y = stablehlo.subtract %zero, %x : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {dimensions = array<i64: 0, 1>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %a = stablehlo.constant dense<[[4.0, 2.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %root = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>
  %solved = "stablehlo.triangular_solve"(%root, %rows) {left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %spread, %rows, %first, %sum, %mapped, %solved
      : tensor<3x4x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<f32>, tensor<2x3xf32>, tensor<2x2xf32>
}"""

ANNOTATED = """
module @annotated attributes {mhlo.num_partitions = 2 : i32} {
  func.func @main(%x: tensor<4xf32> {mhlo.sharding = "{devices=[2]<=[2]}", tf.aliasing_output = 1 : i32},
                  %token: !stablehlo.token) -> (tensor<4xf32>, tensor<4xf32> {mhlo.sharding = "{devices=[2]<=[2]}"}) {
    %y = stablehlo.negate %x {mhlo.sharding = "{replicated}", mhlo.frontend_attributes = {kind = "sign"}}
        : tensor<4xf32> loc("flip"("model.py":3:1))
    %sum = "stablehlo.all_reduce"(%y) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %c = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %c : tensor<f32>
    }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids,
        channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.custom_call @log(%y) {has_side_effect = true, backend_config = "loud"} : (tensor<4xf32>) -> ()
    return %y, %sum : tensor<4xf32>, tensor<4xf32>
  }
}"""


def any_batch(x):
    """For an even number of rows."""
    half = x.shape[0] // 2
    start = jnp.argmax(x[:, 0]).astype(jnp.int32) % 2
    here = lax.platform_dependent(x, cpu=lambda x: x + 1, default=lambda x: x - 1)
    return (here.reshape(half, 6), jnp.cumsum(x, 0)[half:], lax.dynamic_slice_in_dim(x, start, half), x.mean(0),
            lax.pad(x, np.float32(0), [(half, 0, 0), (0, 0, 0)]), lax.top_k(x.T, half)[0], x[:, np.array([2, 0])])


FOLDER.mkdir(exist_ok=True)
record("network", exported(network), EACH_BYTECODE_VERSION)
record("numerics", exported(numerics), ["1.13.0"])
record("rare", RARE, ["1.0.0"])
save("annotated", ANNOTATED)
even_rows = jax.ShapeDtypeStruct(export.symbolic_shape("2*b, 3"), np.float32)
save("any_batch", exported(any_batch, even_rows, platforms=["tpu", "cpu"]))
save("hyperbolic", exported(lambda x: (jnp.sinh(x), jnp.arcsinh(x)), some(5)))
save_as_exported("lapack", jnp.linalg.cholesky, some(2, 2))
mesh = jax.make_mesh((2,), ("rows",), axis_types=(jax.sharding.AxisType.Auto,))
by_rows = jax.NamedSharding(mesh, jax.P("rows"))
save_as_exported("shardy", lambda: -lax.with_sharding_constraint(jnp.arange(4), by_rows))
