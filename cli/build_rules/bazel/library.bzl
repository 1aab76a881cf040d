"""tfprep_library, which compiles a model to a cc_library. See build-rules.md in tfprep's documentation."""

load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc:cc_test.bzl", "cc_test")
load(":private.bzl", "MODEL_ATTRIBUTES", "run_tfprep")

def _compile(ctx):
    outputs = ctx.outputs
    arguments = ctx.actions.args()
    if ctx.files.checkpoint:
        indexes = [file for file in ctx.files.checkpoint if file.extension == "index"]
        path = (indexes or ctx.files.checkpoint)[0].path
        arguments.add("--checkpoint", path.removesuffix(".index"), format = "./%s")
    arguments.add_all(ctx.tokenize(ctx.expand_location(ctx.attr.flags, ctx.attr.data)))
    arguments.add("--output", outputs.source_out)
    if ctx.file.main:
        arguments.add("--name", "model")  # Last, since main calls it that whatever the user does.
        ctx.actions.expand_template(template = ctx.file.main, output = outputs.main_out)
    run_tfprep(
        ctx,
        "compile",
        arguments,
        inputs = ctx.files.checkpoint,
        outputs = [outputs.source_out, outputs.header_out] + outputs.weights_out,
        mnemonic = "TfprepCompile",
        progress_message = "Generating C for %{label}",
    )

_tfprep_sources = rule(
    implementation = _compile,
    attrs = MODEL_ATTRIBUTES | {
        "checkpoint": attr.label(allow_files = True),
        "flags": attr.string(),
        "main": attr.label(allow_single_file = True),
        "source_out": attr.output(),
        "header_out": attr.output(),
        "weights_out": attr.output_list(),
        "main_out": attr.output(),
    },
)

def _build(cc_rule, name, stem, model, options, weights, threads, copts, common, main = None, **cc):
    """Generates STEM.c and STEM.h, and gives them to a rule of rules_cc."""
    weights_files = [] if weights == "source" else [stem + ".weights"]
    main_out = stem + "_main.c" if main else None
    _tfprep_sources(
        name = name + "_sources",
        options = options + ["--weights", weights] + (["--threads", str(threads)] if threads > 1 else []),
        main = main,
        source_out = stem + ".c",
        header_out = stem + ".h",
        weights_out = weights_files,
        main_out = main_out,
        **(model | common)
    )
    openmp = ["-fopenmp"] if threads > 1 else []
    package = native.package_relative_label(name)
    folder = "/".join([package.workspace_root, package.package, stem.rpartition("/")[0]])
    included = weights_files if weights == "file" else []
    if included:
        # The assembler reads them, and finds them by -I. Options are split and expanded as text.
        copts = copts + ["-I$(GENDIR)/'%s'" % folder.replace("$", "$$").replace("'", "'\\''")]
    cc_library(
        name = name + "_library" if main else name,
        srcs = [stem + ".c"],
        hdrs = [stem + ".h"],
        textual_hdrs = [stem + ".c"] + included,  # The source includes itself.
        copts = ["-O2", "-fno-fast-math", "-fno-lto", "-w"] + openmp + copts,
        linkopts = ["-lm"] + openmp + cc.pop("linkopts", []),
        features = ["-thin_lto"] + cc.pop("features", []),
        **(common | cc)
    )
    if main:
        cc_rule(name = name, srcs = [main_out], deps = [name + "_library"], linkstatic = True, **common)

# buildifier: disable=unused-variable
def tfprep_library(
        name,
        graph,
        config = None,
        debug_info = None,
        freeze_checkpoint = None,
        freeze_saver = None,
        cpp_class = None,
        gen_test = True,
        gen_benchmark = True,
        gen_compiler_log = False,
        visibility = None,
        testonly = None,
        tfcompile_flags = None,
        tfcompile_tool = None,
        include_standard_runtime_deps = True,
        enable_xla_hlo_profiling = False,
        enable_tracemes = False,
        mlir_components = None,
        deps = None,
        tags = [],
        copts = [],
        xla_flags = None,
        batch_sizes = [],
        threads = 1,
        weights = "file",
        options = [],
        data = [],
        tfprep = None,
        **kwargs):
    """Makes the cc_library NAME, whose header is NAME.h, and NAME_test and NAME_benchmark.

    It takes the attributes of tf_library, and ignores those that only steer TensorFlow's own tools.
    Attributes that are not listed go to the cc_library.
    """
    if type(tfcompile_flags) == "list":
        tfcompile_flags = " ".join(tfcompile_flags)
    model = dict(graph = graph, config = config, checkpoint = freeze_checkpoint, data = data)
    model.update(flags = tfcompile_flags, tfprep = tfprep)
    common = dict(visibility = visibility, testonly = testonly, tags = tags or [])
    if batch_sizes:
        options = options + ["--batch", ",".join([str(size) for size in batch_sizes])]
    own = options + (["--cpp-class", cpp_class] if cpp_class else [])
    own += ["--profile"] if enable_xla_hlo_profiling else []
    _build(None, name, name, model, own, weights, threads, copts, common, deps = deps, **kwargs)

    # Each of these has a copy of its own, so that the library holds no test data and no timers.
    programs = [
        (gen_test, cc_test, "_test", "--self-test", "self_test.c.in", {"testonly": True}),
        (gen_benchmark, cc_binary, "_benchmark", "--profile", "benchmark.c.in", {"tags": common["tags"] + ["manual"]}),
    ]
    for is_wanted, cc_rule, suffix, option, main, changes in programs:
        if is_wanted:
            _build(
                cc_rule,
                name + suffix,
                name + suffix + "_files/model",
                model,
                options + [option],
                "source" if weights == "source" else "file",
                threads,
                copts,
                common | changes,
                Label("//:" + main),
            )
