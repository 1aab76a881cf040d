// Every limit on input, each above what real models bring. docs/limits.md lists them for users.
#ifndef TFPREP_BASE_LIMITS_H
#define TFPREP_BASE_LIMITS_H

enum {
  LIMIT_MESSAGE_BYTES = 0x7fffffff, // Protobuf's own, for input and output.
  LIMIT_MESSAGE_DEPTH = 100,        // Protobuf's own, for nested messages.
  LIMIT_RANK = 254,                 // TensorFlow's own.
  LIMIT_HLO_NESTING = 64,           // Of tuple shapes, and of instructions written inside others.
  LIMIT_DEVICES = 1 << 20,          // In one sharding, or one instruction's replica groups.
  LIMIT_DIAGNOSTICS = 50,           // Errors kept from one run, and as many warnings.
};

#endif
