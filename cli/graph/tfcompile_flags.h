// The flags of tfcompile's that `lower` and `compile` both take.
#ifndef TFPREP_CLI_GRAPH_TFCOMPILE_FLAGS_H
#define TFPREP_CLI_GRAPH_TFCOMPILE_FLAGS_H

#include "cli/frame/command.h"
#include "hlo/ir/module.h"

extern const Option graph_option, dump_fetches_option, session_module_option;

#define TFCOMPILE_GRAPH_OPTIONS &graph_option, &dump_fetches_option, &session_module_option

// Makes --graph the operand, and answers --dump_fetch_nodes. Returns whether there is more to do.
bool take_tfcompile_flags(Invocation *call);

// Queues the file of --out_session_module, and returns whether one is asked for.
bool write_session_module(Invocation *call, HloModule *module);

#endif
