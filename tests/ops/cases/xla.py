"""The ops that name one HLO instruction. Only TensorFlow's own bridge to XLA can run most of them."""
import numpy as np
import tensorflow as tf
from recording import case, exactly, inf, ints, nan, normal, raw, some, through_xla
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla
from tensorflow.compiler.xla import xla_data_pb2 as data


def compiled(name, build, *inputs, **options):
    case(name, build, *inputs, reference=through_xla(build), **options)


def message(kind, **fields):
    return getattr(data, kind)(**fields).SerializeToString()


def on_scalars(function, *dtypes):
    return tf.function(function, autograph=False).get_concrete_function(*[tf.TensorSpec([], dtype) for dtype in dtypes])


for dtype in ["pred", "u8", "s64", "bf16", "f32", "c64"]:
    compiled(f"slices_{dtype}", lambda x, at: [
        xla.xla_dynamic_slice(x, at, np.int64([2, 2])), xla.xla_dynamic_update_slice(x, x[:1, :3], at),
        xla.xla_pad(x, x[0, 0], [1, -1], [-2, 2], [1, 0])], some(dtype, 3, 4), exactly([1, 7], "s64"))
compiled("XlaGather", lambda x, i: xla.xla_gather(x, i, [2, 1, 2], message(
    "GatherDimensionNumbers", offset_dims=[0, 2], collapsed_slice_dims=[1], start_index_map=[2, 1], index_vector_dim=0),
                                                  False), normal(2, 3, 4), ints(-1, 5, 2, 5))

BATCHED = message("DotDimensionNumbers", lhs_contracting_dimensions=[0], rhs_contracting_dimensions=[2],
                  lhs_batch_dimensions=[1], rhs_batch_dimensions=[0])
HIGHEST = message("PrecisionConfig", operand_precision=[2, 2])
for dtype in ["s32", "f16", "f32", "c64"]:
    compiled(f"XlaDot_{dtype}", lambda a, b: xla.xla_dot(a, b, BATCHED, HIGHEST), some(dtype, 3, 2, 4),
             some(dtype, 2, 2, 3))
for left, right, result in [("s8", "s8", tf.int32), ("u8", "s8", tf.int32), ("bf16", "bf16", tf.float32),
                            ("f16", "f32", tf.float32)]:
    compiled(f"XlaDotV2_{left}", lambda a, b: xla.xla_dot_v2(a, b, BATCHED, "", result), some(left, 3, 2, 4),
             some(right, 2, 2, 3))

LAYOUT = message("ConvolutionDimensionNumbers", input_batch_dimension=0, input_feature_dimension=1,
                 input_spatial_dimensions=[3, 2],
                 kernel_output_feature_dimension=0, kernel_input_feature_dimension=3, kernel_spatial_dimensions=[1, 2],
                 output_batch_dimension=3, output_feature_dimension=0, output_spatial_dimensions=[1, 2])
compiled("XlaConv", lambda x, k: xla.xla_conv(x, k, [2, 1], [[1, 2], [-1, 1]], [1, 2], [2, 1], 2, LAYOUT, HIGHEST),
         normal(2, 4, 3, 5), normal(2, 2, 3, 2))
compiled("XlaConvV2", lambda x, k: xla.xla_conv_v2(x, k, [1, 1], [[0, 0], [1, 1]], [1, 1], [1, 1], 1, LAYOUT, "",
                                                   tf.int32, 2), some("s8", 2, 2, 3, 4), some("s8", 2, 2, 3, 2))

compiled("XlaSort", lambda x, i: [xla.xla_sort(x), xla.xla_sort(i), xla.xla_key_value_sort(x, i)],
         exactly([[2, nan, -inf, 0], [3, 1, 2, -1]]), ints(-9, 9, 2, 4))
compiled("XlaBroadcastHelper", lambda x, y: [xla.xla_broadcast_helper(a, b, np.int32(axes))
                                             for a, b, axes in [(x, y, [0, 2]), (y, x, [0, 2]), (x, y[0, 0], [])]],
         normal(2, 3, 4), normal(2, 4))
compiled("XlaReducePrecision", lambda x: xla.xla_reduce_precision(x, 3, 2), normal(9, scale=9))
compiled("XlaOptimizationBarrier", lambda x, i: xla.xla_optimization_barrier([x, i]), normal(2), ints(0, 9))
compiled("XlaDequantize", lambda x: [xla.xla_dequantize(x, -1.0, 3.0, "MIN_COMBINED", flag) for flag in (False, True)],
         ints(0, 2**32, 2, 3, 2, dtype="u32"))
compiled("static_sizes", lambda x, n: [xla.xla_remove_dynamic_dimension_size(x, 0), xla.xla_set_bound(n, 9)], normal(2),
         ints(0, 9))


def floats(function):
    return on_scalars(function, tf.float32, tf.float32)


def largest(a, i, b, j):
    return tf.maximum(a, b), tf.where(a > b, i, j)


compiled("XlaReduce", lambda x: xla.xla_reduce(x, 1.0, [2, 0], floats(tf.multiply)), normal(2, 3, 2))
compiled("XlaVariadicReduce", lambda x, y: xla.xla_variadic_reduce([x, y], [0.0, inf], [1], on_scalars(
    lambda a, b, c, d: (a + c, tf.minimum(b, d)), *[tf.float32] * 4)), normal(2, 3), normal(2, 3))
compiled("XlaVariadicReduceV2", lambda x, i: xla.xla_variadic_reduce_v2([x, i], [-inf, 0], [0],
                                                                        on_scalars(largest,
                                                                                   *[tf.float32, tf.int32] * 2)),
         normal(4, 2), ints(0, 99, 4, 2))
compiled("XlaReduceWindow", lambda x: xla.xla_reduce_window(x, 0.0, [2, 3], [1, 2], [2, 1], [1, 2], [[1, 0], [2, 1]],
                                                            floats(tf.add)), normal(3, 6))
compiled("XlaSelectAndScatter", lambda x, s: xla.xla_select_and_scatter(x, [2, 2], [1, 2], [[0, 0], [0, 1]], s, 0.0,
                                                                        floats(tf.greater_equal), floats(tf.add)),
         normal(3, 5), normal(2, 3))
compiled("XlaScatter", lambda x, i, u: xla.xla_scatter(x, i, u, floats(lambda a, b: a - 2 * b), message(
    "ScatterDimensionNumbers", update_window_dims=[0], inserted_window_dims=[1], scatter_dims_to_operand_dims=[1],
    index_vector_dim=1), False), normal(2, 3), ints(0, 4, 5), normal(2, 5))
compiled("XlaVariadicSort", lambda i, x: xla.xla_variadic_sort([i, x], 0,
                                                               on_scalars(lambda i, j, a, b: i > j, tf.int32, tf.int32,
                                                                          tf.float32, tf.float32), True),
         ints(0, 3, 6, 2), normal(6, 2))

compiled("XlaSplitND", lambda x: [raw.XlaSplitND(input=x, N=6, num_splits=[2, 3], paddings=[1, 2]),
                                  raw.XlaSplitND(input=x, N=2, num_splits=[1, 2])], normal(3, 4))
compiled("XlaConcatND", lambda x: [raw.XlaConcatND(inputs=tf.unstack(x), num_concats=[2, 3], paddings=p)
                                   for p in ([], [1, 2])], normal(6, 2, 2))


def reversed_tiles(v):
    tiles = raw.ReadVariableXlaSplitND(resource=v.handle, T=tf.float32, N=4, num_splits=[2, 2], paddings=[0, 1])
    with tf.control_dependencies([raw.AssignVariableXlaConcatND(resource=v.handle, inputs=tiles[::-1],
                                                                num_concats=[2, 2], paddings=[0, 1])]):
        return tf.identity(tiles[0])


def spoil_numbers(graph_def):
    graph_def.node[-1].attr["dimension_numbers"].s = b"\x0a\x7f"


compiled("tiled_variable", reversed_tiles, variables=[normal(2, 3)])
case("bad_dimension_numbers", lambda a, b: xla.xla_dot(a, b, BATCHED, ""), normal(3, 2, 4), normal(2, 2, 3),
     edit=spoil_numbers, refused="does not hold a")
