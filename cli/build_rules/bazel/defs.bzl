"""tfprep_model, which prepares a graph and lowers it. See build-rules.md in tfprep's documentation."""

load(":private.bzl", "MODEL_ATTRIBUTES", "run_tfprep")

def _lower(ctx):
    outputs = ctx.outputs
    arguments = ctx.actions.args()
    if ctx.attr.batch:
        arguments.add("--batch", str(ctx.attr.batch))
    arguments.add("--output", outputs.hlo_out)
    arguments.add("--signature-out", outputs.signature_out)
    arguments.add("--prepared-out", outputs.graph_out)
    arguments.add("--config-out", outputs.config_out)
    run_tfprep(
        ctx,
        "lower",
        arguments,
        outputs = [outputs.hlo_out, outputs.signature_out, outputs.graph_out, outputs.config_out],
        mnemonic = "TfprepLower",
        progress_message = "Lowering %{label}",
    )

_tfprep_model = rule(
    implementation = _lower,
    attrs = MODEL_ATTRIBUTES | {
        "batch": attr.int(),
        "hlo_out": attr.output(),
        "signature_out": attr.output(),
        "graph_out": attr.output(),
        "config_out": attr.output(),
    },
)

def tfprep_model(name, graph, config = None, **kwargs):
    """Makes NAME.hlo.pb, NAME.signature.json, NAME.prepared.pb and NAME.prepared.config.pbtxt.

    Args:
      name: The target, and the stem of its files, each of which is a label too.
      graph: A GraphDef, as for tf_library; or a saved_model.pb, with its variables in `data`.
      config: A tf2xla Config, as for tf_library. A SavedModel needs none.
      **kwargs: `batch`, `options`, `data`, `tfprep`, and the attributes of every rule.
    """
    _tfprep_model(
        name = name,
        graph = graph,
        config = config,
        hlo_out = name + ".hlo.pb",
        signature_out = name + ".signature.json",
        graph_out = name + ".prepared.pb",
        config_out = name + ".prepared.config.pbtxt",
        **kwargs
    )
