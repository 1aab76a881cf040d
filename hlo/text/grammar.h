// The rules of the parser and the printer above attribute values, which call each other.
#ifndef TFPREP_HLO_TEXT_GRAMMAR_H
#define TFPREP_HLO_TEXT_GRAMMAR_H

#include "base/name_index.h"
#include "hlo/ir/loading.h"
#include "hlo/text/order.h"
#include "hlo/text/syntax.h"

// The computation being parsed.
typedef struct NameScope {
  HloComputation *computation;
  NameIndex names;
  bool invents_parameters; // A lone instruction's operands are whatever it says they are.
  // For going on after an error.
  const char *latest;        // Where the instruction being parsed starts,
  const Shape *latest_shape; // and its shape, once that has been read.
  Table skipped_names;       // Names that text which was skipped may have defined.
} NameScope;

// parse_instruction.c
// instruction = ["ROOT"] name "=" operation
void parse_instruction(Parser *parser);
// operation = [shape] opcode "(" operands ")" {"," attribute}
HloInstruction *parse_operation(Parser *parser, Span name, bool takes_attributes);
// Fails if no instruction in scope has this name.
HloInstruction *find_instruction(Parser *parser, Span name);

// An instruction that only has a name and a shape, in the place of one that is at fault.
void declare_stand_in(Parser *parser, Span name, const Shape *shape);

// recover.c: after an error in the scope's latest instruction, moves to what follows that. Returns
// false if it cannot.
bool recover(Parser *parser, NameScope *scope);

// parse_attributes.c. The attributes of `wrapped`, if there is one, are taken as well.
void parse_attributes(Parser *parser, HloInstruction *instruction, HloInstruction *wrapped,
                      bool takes_attributes);

// parse_complete.c: what depends on the opcode. `wrapped_opcode` is HLO_OPCODE_COUNT unless the
// text named one, as in `negate-done`.
void complete_instruction(Parser *parser, HloInstruction *instruction, HloOpcode wrapped_opcode);
// The root of a new computation that applies `opcode` to the operands of an async-start.
HloInstruction *wrap_for_async(Parser *parser, const HloInstruction *start, HloOpcode opcode);

// parse_module.c
HloModule *parse_module(Parser *parser);
// A computation's name, or a body in braces.
HloComputation *parse_callee(Parser *parser);
void finish_computation(Parser *parser, HloComputation *computation);

// header.c: a module's first line. The parser has taken "HloModule".
void parse_header(Parser *parser, HloModule *module);
// Returns false if a module that it quotes is too long to print.
bool print_header(Buffer *out, const HloModule *module);

// print_instruction.c
void print_instruction(Buffer *out, const HloInstruction *instruction, const PrintOrder *order);
bool can_abbreviate(const HloInstruction *start);

#endif
