// The pieces of HLO text below an instruction. Each file of syntax/ holds both directions of one
// topic, so that what is printed and what is parsed stay side by side.
#ifndef TFPREP_HLO_TEXT_SYNTAX_H
#define TFPREP_HLO_TEXT_SYNTAX_H

#include "base/format/escape.h"
#include "hlo/text/scan.h"

// values.c: the value of any attribute that needs nothing but its own text.
HloValue parse_value(Parser *parser, const AttributeInfo *attribute);
void print_value(Buffer *out, const AttributeInfo *attribute, HloValue value);
void print_ints(Buffer *out, Ints ints);
IntsList parse_ints_list(Parser *parser);
void print_ints_list(Buffer *out, IntsList lists);
// {"{" output index "}: (" operand ", {" index "})"}; a module's entries add how firm they are.
Aliases parse_aliases(Parser *parser, bool of_module);
void print_aliases(Buffer *out, Aliases aliases, bool of_module);
// A string, or a JSON object without quotes.
Span parse_config(Parser *parser);
void print_config(Buffer *out, Span text);

// shape.c. An annotation only repeats a shape that is given elsewhere, and its layout is ignored.
bool at_shape(const Parser *parser);
const Shape *parse_shape(Parser *parser);
const Shape *parse_annotated_shape(Parser *parser);
// Without the brackets around them.
void print_shapes(Buffer *out, Shapes shapes, bool with_indices);

// literal.c
const Literal *parse_literal(Parser *parser, const Shape *shape);
// An array of more than `most` elements is written as `{...}`.
void print_literal(Buffer *out, const Literal *literal, size_t most);
// With a shape before each array.
HloValue parse_typed_literal(Parser *parser);
void print_typed_literal(Buffer *out, HloValue value);
void print_real(Buffer *out, double value);

// The rest are reached through parse_value and print_value.
#define SYNTAX(name)                                                                               \
  HloValue parse_##name(Parser *parser);                                                           \
  void print_##name(Buffer *out, HloValue value)

// geometry.c
SYNTAX(window);
SYNTAX(window_fields); // Without the braces.
SYNTAX(slice);
SYNTAX(padding);
SYNTAX(conv_dims);
SYNTAX(sparsity);

// devices.c
SYNTAX(sharding);
SYNTAX(domain);
SYNTAX(replica_groups);
SYNTAX(pairs);

// annotations.c
SYNTAX(metadata); // string
SYNTAX(frontend);
SYNTAX(statistics);
SYNTAX(accuracy);
// Whether an encoded xla.OpMetadata has a field that text can hold.
bool metadata_has_text(Span metadata);

// origin.c
SYNTAX(origin);
SYNTAX(origin_array); // string: an encoded xla.OriginalArrayProto

// stack_frames.c: the four tables after a module's first line, if they are there.
Span parse_stack_frames(Parser *parser);
void print_stack_frames(Buffer *out, Span index);

#undef SYNTAX

#endif
