"""tfprep_model, which prepares a graph and lowers it. See build-rules.md in tfprep's documentation."""

def _lower(ctx):
    outputs = ctx.outputs
    arguments = ctx.actions.args()
    arguments.add("lower")

    # With "./", a file whose name starts with "-" or "@" is still a file.
    arguments.add(ctx.file.graph, format = "./%s")
    if ctx.file.config:
        arguments.add("--config", ctx.file.config, format = "./%s")
    if ctx.attr.batch:
        arguments.add("--batch", str(ctx.attr.batch))
    arguments.add_all([ctx.expand_location(each, ctx.attr.data) for each in ctx.attr.options])
    arguments.add("--output", outputs.hlo_out)
    arguments.add("--signature-out", outputs.signature_out)
    arguments.add("--prepared-out", outputs.graph_out)
    arguments.add("--config-out", outputs.config_out)

    # The program and the declared files are all that the action sees: no shell, no environment.
    ctx.actions.run(
        executable = ctx.executable.tfprep,
        arguments = [arguments],
        inputs = ctx.files.graph + ctx.files.config + ctx.files.data,
        outputs = [outputs.hlo_out, outputs.signature_out, outputs.graph_out, outputs.config_out],
        mnemonic = "TfprepLower",
        progress_message = "Lowering %{label}",
    )

_tfprep_model = rule(
    implementation = _lower,
    attrs = {
        "graph": attr.label(allow_single_file = True, mandatory = True),
        "config": attr.label(allow_single_file = True),
        "data": attr.label_list(allow_files = True),
        "batch": attr.int(),
        "options": attr.string_list(),
        "tfprep": attr.label(
            default = Label("//:tfprep"),
            allow_single_file = True,
            executable = True,
            cfg = "exec",
        ),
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
