// `freeze`, whose work is all in reading the model.
#include "cli/graph/model_files.h"

static void run(Invocation *call) { run_stage(call, FREEZE_REQUIRED, NULL); }

const Command freeze_command = {
    .name = "freeze",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Turn a SavedModel into a graph of constants, with its Config",
    .details =
        "The feeds and fetches are a signature's, in the order of their keys. --feed takes a\n"
        "key too, as in 'image=[1,224,224,3]'. In place of DIR, a GraphDef or a .meta file\n"
        "can be frozen with --checkpoint and a Config.",
    .example = "tfprep freeze model/ --batch 1 -o graph.pb --config-out config.pbtxt",
    .options = OPTIONS(MODEL_INPUT_OPTIONS, MODEL_OUTPUT_OPTIONS),
    .run = run,
};
