// Every limit on input, each above what real models bring. docs/limits.md lists them for users.
#ifndef TFPREP_BASE_LIMITS_H
#define TFPREP_BASE_LIMITS_H

enum {
  LIMIT_MESSAGE_BYTES = 0x7fffffff, // Protobuf's own, for input and output.
  LIMIT_MESSAGE_DEPTH = 100,        // Protobuf's own, for nested messages.
  LIMIT_GZIP_BYTES = 256 << 20,     // What any gzip file may expand to.
  LIMIT_GZIP_RATIO = 100,           // What a larger one may, by its size, up to a message's limit.
  LIMIT_RANK = 254,                 // TensorFlow's own.
  LIMIT_HLO_NESTING = 64,           // Of tuple shapes, and of instructions written inside others.
  LIMIT_DEVICES = 1 << 20,          // In one sharding, or one instruction's replica groups.
  LIMIT_LISTED_DEVICES = 1 << 27,   // In all the iota replica groups of a module, as a proto.
  LIMIT_EVAL_DEPTH = 500,           // Calls, loops and branches inside each other, in a run.
  LIMIT_FOLD_BYTES = 64 << 20,      // Any one value, while a constant is folded.
  LIMIT_FOLD_STEPS = 1 << 22,       // Instructions and iterations, to fold one instruction.
  LIMIT_FOLD_TOTAL_BYTES = 1 << 30, // All the values folded in one lowering.
  LIMIT_CALL_DEPTH = 200,           // Calls, loops and branches inside each other, in a graph.
  LIMIT_NODE_TENSORS = 1 << 20,     // In one list of a node's inputs or outputs.
  LIMIT_SWITCH_OUTPUTS = 1 << 12,   // Of one _SwitchN.
  LIMIT_MERGE_INPUTS = 256,         // On different predicates; each pair of them is compared.
  LIMIT_UNEVEN_ITERATIONS = 32,     // Of a loop in which a size grows, but not by a steady step.
  LIMIT_PUSHED_BYTES = 1 << 28,     // That a loop may push on a list with no greatest length.
  LIMIT_RELOWERED_NODES = 1 << 21,  // Nodes of function bodies that are lowered more than once.
  LIMIT_INLINED = 1 << 23,          // Instructions of a module whose calls are inlined.
  LIMIT_UNSHARED = 1 << 20,       // Instructions added by giving each loop and branch its own body.
  LIMIT_REDUCER_SIZE = 1 << 16,   // Likewise of a reducer or a comparator that is compiled.
  LIMIT_INFERRED_TUPLE = 1 << 16, // Nested elements of a tuple whose shape HLO text leaves out.
  LIMIT_FROZEN_FUNCTIONS = 1 << 17,     // Copies of functions that freezing makes.
  LIMIT_LOADING_ITERATIONS = 1 << 20,   // Of all the loops that a model runs as it loads.
  LIMIT_RESIZE_TAPS = 1 << 22,          // In the table for one axis of a resized image.
  LIMIT_PLANNED_INSTRUCTIONS = 1 << 22, // To compile, with each loop and branch written out.
  LIMIT_SOURCE_WEIGHTS = 512 << 20,     // Bytes of weights inside a C file.
  LIMIT_LINKED_WEIGHTS = 2000 << 20,    // The same in a file that it includes: linkers reach 2 GiB.
  LIMIT_BATCH_SIZES = 16,               // In the list of --batch.
  LIMIT_ROW_CLAIMS = 1 << 20,           // Steps to prove rows independent, past 8 an instruction.
  LIMIT_THREADS = 256,                  // That compiled code may be written for.
  LIMIT_ARGUMENT_FILES = 1000,          // @FILEs read for one command line.
  LIMIT_DIAGNOSTICS = 50,               // Errors kept from one run, and as many warnings.
};

#define LIMIT_RUN_BYTES (1LL << 36)       // Any one value, while a module runs.
#define LIMIT_WORKSPACE_BYTES (1LL << 40) // Of a compiled model.

#endif
