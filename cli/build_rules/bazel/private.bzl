"""What the rules of defs.bzl and library.bzl share. It is no part of the module's interface."""

MODEL_ATTRIBUTES = {
    "graph": attr.label(allow_single_file = True, mandatory = True),
    "config": attr.label(allow_single_file = True),
    "data": attr.label_list(allow_files = True),
    "options": attr.string_list(),
    "tfprep": attr.label(
        default = Label("//:tfprep"),
        allow_single_file = True,
        executable = True,
        cfg = "exec",
    ),
}

def run_tfprep(ctx, command, arguments, inputs = [], **action):
    """Runs a command on the model of MODEL_ATTRIBUTES, with more `arguments` and `inputs`."""
    first = ctx.actions.args()
    first.add(command)

    # With "./", a file whose name starts with "-" or "@" is still a file.
    first.add(ctx.file.graph, format = "./%s")
    if ctx.file.config:
        first.add("--config", ctx.file.config, format = "./%s")
    first.add_all([ctx.expand_location(each, ctx.attr.data) for each in ctx.attr.options])

    # The program and the declared files are all that the action sees: no shell, no environment.
    ctx.actions.run(
        executable = ctx.executable.tfprep,
        arguments = [first, arguments],
        inputs = ctx.files.graph + ctx.files.config + ctx.files.data + inputs,
        **action
    )
