// The text of the `origin` attribute: a tree of parentheses, like the instruction's shape, whose
// leaves name values of the unoptimised module.
#include "hlo/serial/origin.h"

#include "base/limits.h"
#include "hlo/text/syntax.h"

// "{" [string [index]] "}"
static OriginLeaf parse_leaf(Parser *parser) {
  OriginLeaf leaf = {0};
  expect(parser, '{');
  if (peek(parser) == '"') leaf.name = parse_string(parser);
  if (leaf.name.size && peek(parser) == '{') leaf.index = parse_ints(parser);
  expect(parser, '}');
  return leaf;
}

static void print_leaf(Buffer *out, OriginLeaf leaf) {
  buffer_append_byte(out, '{');
  if (leaf.name.size) buffer_append_quoted(out, leaf.name);
  if (leaf.name.size && leaf.index.count) {
    buffer_append_byte(out, ' ');
    print_ints(out, leaf.index);
  }
  buffer_append_byte(out, '}');
}

HloValue parse_origin_array(Parser *parser) {
  Buffer out = {.arena = parser->arena};
  origin_array_encode(&out, parse_leaf(parser));
  return (HloValue){.string = buffer_span(&out)};
}

void print_origin_array(Buffer *out, HloValue value) {
  print_leaf(out, origin_array_decode(out->arena, value.string));
}

// tree = leaf | "(" [tree {"," tree}] ")"
static void parse_tree(Parser *parser, int64_t *position, size_t depth, Origin *origin) {
  if (peek(parser) != '(') {
    OriginLeaf leaf = parse_leaf(parser);
    leaf.position = ints_copy(parser->scratch, (Ints){position, depth});
    vec_push(parser->scratch, &origin->leaves, leaf);
    return;
  }
  descend(parser);
  position[depth] = 0;
  for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')')) {
    parse_tree(parser, position, depth + 1, origin);
    position[depth]++;
  }
  ascend(parser);
}

// "{" [tree | "[synthetic_call]"] "}"
HloValue parse_origin(Parser *parser) {
  Origin origin = {0};
  int64_t position[LIMIT_HLO_NESTING];
  expect(parser, '{');
  origin.is_synthetic_call = accept_symbol(parser, "[synthetic_call]");
  if (!origin.is_synthetic_call && peek(parser) != '}') parse_tree(parser, position, 0, &origin);
  expect(parser, '}');
  return (HloValue){.string = origin_encode(parser->arena, &origin, false)};
}

static bool lies_under(OriginLeaf leaf, Ints position) {
  return leaf.position.count >= position.count &&
         ints_equal((Ints){leaf.position.items, position.count}, position);
}

// Prints the subtree at `position`, whose leaves start at `*next`. An entry for a tuple itself says
// nothing, and a child with no entry is a tuple with no leaves.
static void print_tree(Buffer *out, const Origin *origin, size_t *next, Ints position) {
  const OriginLeaf *leaves = origin->leaves.items;
  size_t count = origin->leaves.count, depth = position.count;
  OriginLeaf own = {0};
  while (*next < count && ints_equal(leaves[*next].position, position)) own = leaves[(*next)++];
  if (*next == count || !lies_under(leaves[*next], position) || depth == LIMIT_HLO_NESTING) {
    while (*next < count && lies_under(leaves[*next], position)) ++*next;
    print_leaf(out, own);
    return;
  }
  buffer_append_byte(out, '(');
  for (int64_t child = 0; *next < count && lies_under(leaves[*next], position); child++) {
    Ints below = leaves[*next].position;
    if (below.count == depth) break;
    if (child) buffer_append_text(out, ", ");
    bool is_gap = below.items[depth] > child && below.items[depth] - child <= LIMIT_HLO_NESTING;
    if (is_gap) buffer_append_text(out, "()");
    else print_tree(out, origin, next, (Ints){below.items, depth + 1});
  }
  buffer_append_byte(out, ')');
}

void print_origin(Buffer *out, HloValue value) {
  Origin origin = origin_decode(out->arena, value.string);
  size_t next = 0;
  buffer_append_byte(out, '{');
  if (origin.is_synthetic_call) buffer_append_text(out, "[synthetic_call]");
  else if (!origin.leaves.count) buffer_append_text(out, "()");
  else print_tree(out, &origin, &next, NO_INTS);
  buffer_append_byte(out, '}');
}
