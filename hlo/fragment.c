// Fragments are attribute values, so their text and protos are those of the attributes.
#include "hlo/fragment.h"

#include "hlo/serial/attributes.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/sharding.h"
#include "hlo/serial/value.h"
#include "hlo/text/syntax.h"
#include "proto/encode.h"
#include "proto/intake.h"
#include "proto/schema/xla_hlo.pb-c.h"

static const struct {
  const char *name;
  HloAttribute attribute;
  ProtoType type;
} kinds[FRAGMENT_KIND_COUNT] = {
    {"shape", ATTR_OUTFEED_SHAPE, &xla__shape_proto__descriptor},
    {"sharding", ATTR_SHARDING, &xla__op_sharding__descriptor},
    {"window", ATTR_WINDOW, &xla__window__descriptor},
    {"conv-dims", ATTR_DIM_LABELS, &xla__convolution_dimension_numbers__descriptor},
    {"padding", ATTR_PADDING, &xla__padding_config__descriptor},
    {"replica-groups", ATTR_REPLICA_GROUPS, &xla__collective_device_list_proto__descriptor},
    {"frontend-attributes", ATTR_FRONTEND_ATTRIBUTES, &xla__frontend_attributes__descriptor},
    {"parameter-replication", ATTR_PARAMETER_REPLICATION, &xla__parameter_replication__descriptor},
};

const char *fragment_kind_name(FragmentKind kind) { return kinds[kind].name; }

static const AttributeInfo *attribute_of(const Fragment *fragment) {
  return &hlo_attributes[kinds[fragment->kind].attribute];
}

// On its own a window goes without braces, though it may have them.
static void parse_fragment(Parser *parser, void *result) {
  Fragment *fragment = result;
  bool is_bare_window = fragment->kind == FRAGMENT_WINDOW && peek(parser) != '{';
  fragment->value =
      is_bare_window ? parse_window_fields(parser) : parse_value(parser, attribute_of(fragment));
}

bool fragment_parse(Arena *arena, const Source *source, FragmentKind kind, Fragment *fragment) {
  *fragment = (Fragment){.kind = kind};
  source = intake_decode(arena, source, PROTO_TEXT);
  if (!source) return false;
  HloInput input = {.source = source, .text = source->bytes.data};
  return parser_run(arena, input, source->bytes, parse_fragment, fragment);
}

static void write_wire(Buffer *out, const Fragment *fragment) {
  const AttributeInfo *attribute = attribute_of(fragment);
  HloValue value = fragment->value;
  switch (fragment->kind) {
  case FRAGMENT_SHAPE: shape_write(out, value.shape); break;
  case FRAGMENT_SHARDING: sharding_write(out, value.sharding); break;
  case FRAGMENT_CONV_DIMS: conv_dims_write(out, value.conv_dims); break;
  case FRAGMENT_REPLICA_GROUPS: replica_groups_write_list(out, value.replica_groups); break;
  case FRAGMENT_FRONTEND_ATTRIBUTES: frontend_attributes_write(out, value.frontend); break;
  case FRAGMENT_PARAMETER_REPLICATION: wire_put_ints(out, attribute->path[1], value.ints); break;
  default: records_write(out, attribute->path[1], attribute->kind, value); break;
  }
}

bool fragment_write(Rope *out, const Fragment *fragment, HloForm form) {
  if (form == HLO_FORM_STABLEHLO) {
    report_usage(arena_context(out->arena), "only a whole module can be written as StableHLO");
    return false;
  }
  Buffer bytes = {.arena = out->arena};
  if (form != HLO_FORM_TEXT) write_wire(&bytes, fragment);
  else if (fragment->kind == FRAGMENT_WINDOW) print_window_fields(&bytes, fragment->value);
  else print_value(&bytes, attribute_of(fragment), fragment->value);
  Rope wire = {.arena = out->arena};
  rope_append_view(form == HLO_FORM_TEXT ? out : &wire, buffer_span(&bytes));
  return form == HLO_FORM_TEXT ||
         proto_encode(kinds[fragment->kind].type, &wire,
                      form == HLO_FORM_PBTXT ? PROTO_TEXT : PROTO_BINARY, out);
}
