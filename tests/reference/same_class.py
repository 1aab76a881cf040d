"""Writes a model to model/, and has TensorFlow's two tools compile it into theirs/.

The graph and the Config that saved_model_cli hands to tfcompile are left in frozen/.
"""
import tensorflow as tf
from absl import flags
from tensorflow.python import _pywrap_tfcompile
from tensorflow.python.tools import saved_model_cli

module = tf.Module()
module.weights = tf.Variable([[1.0, 2.0], [3.0, 4.0]], name="dense/weights")
module.bias = tf.Variable([0.5, 0.25], name="bias")
module.calls = tf.Variable(5, dtype=tf.int64, name="calls")
specs = [tf.TensorSpec([1, 2], name="x"), tf.TensorSpec([], name="0/discount"),
         tf.TensorSpec([2, 3], tf.int32, "Marks"), tf.TensorSpec([1], name="idle")]


@tf.function(input_signature=specs)
def serve(x, discount, marks, idle):
    return {"y": tf.reduce_sum(x[:, :, None] * module.weights, 1) * discount + module.bias, "is/high": marks > 2,
            "bytes": tf.cast(marks, tf.uint8), "calls": module.calls.assign_add(1) + 0}


tf.saved_model.save(module, "model", serve)
flags.FLAGS(["", "--dir=model", "--tag_set=serve", "--variables_to_feed=dense/weights,calls"])
flags.FLAGS(["", "--output_prefix=frozen"])
saved_model_cli.freeze_model()
flags.FLAGS(["", "--output_prefix=theirs/signed", "--cpp_class=app::nets::Signed"])
saved_model_cli.aot_compile_cpu()
_pywrap_tfcompile.Compile(
    graph="frozen/frozen_graph.pb", config="frozen/config.pbtxt", cpp_class="Plain", entry_point="plain",
    gen_name_to_index=True, out_header="theirs/plain.h", out_function_object="theirs/plain.o",
    out_metadata_object="theirs/plain_metadata.o")
