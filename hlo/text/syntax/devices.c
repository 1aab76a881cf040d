// Attributes that name devices: shardings, domains, replica groups and pairs.
#include "hlo/text/syntax.h"

static const char *const kind_words[] = {
    [SHARDING_REPLICATED] = "replicated", [SHARDING_MAXIMAL] = "maximal",
    [SHARDING_MANUAL] = "manual",         [SHARDING_UNKNOWN] = "unknown",
    [SHARDING_UNREDUCED] = "unreduced",
};
static const EnumNames kinds = {kind_words, COUNT_OF(kind_words), false};

// After "<=":  "[" dimensions "]" ["T(" permutation ")"]; the permutation only if there are
// several.
static DeviceIota parse_iota(Parser *parser) {
  const char *start = parser->at;
  DeviceIota iota = {.dims = parse_ints_between(parser, '[', ']')};
  if (!iota.dims.count) fail_at(parser, start, "a device list needs a dimension");
  if (iota.dims.count == 1) iota.permutation = ints_range(parser->arena, 0, 1);
  else if (accept_word(parser, "T")) iota.permutation = parse_ints_between(parser, '(', ')');
  else fail_expecting(parser, "a permutation, such as T(1,0)");
  return iota;
}

static void print_tiling(Buffer *out, Ints dims, DeviceIota iota) {
  buffer_append_byte(out, '[');
  ints_print(out, dims);
  buffer_append_byte(out, ']');
  if (!iota.dims.count) return;
  buffer_append_text(out, "<=[");
  ints_print(out, iota.dims);
  buffer_append_byte(out, ']');
  if (iota.dims.count == 1) return;
  buffer_append_text(out, "T(");
  ints_print(out, iota.permutation);
  buffer_append_byte(out, ')');
}

// "[" dimensions "]" ("<=" iota | device {"," device})
static void parse_tiling(Parser *parser, Sharding *sharding) {
  sharding->tile_dims = parse_ints_between(parser, '[', ']');
  if (accept_symbol(parser, "<=")) {
    sharding->iota = parse_iota(parser);
    return;
  }
  size_t mark = parser->ints.count;
  do push_int(parser, parse_int(parser));
  while (accept(parser, ','));
  sharding->devices = pop_ints(parser, mark);
}

static Ints parse_subgroups(Parser *parser) {
  size_t mark = parser->ints.count;
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) {
    const char *start = parser->at;
    int64_t kind = parse_enum(parser, &kinds);
    if (kind == SHARDING_UNKNOWN) fail_at(parser, start, "no subgroup is of the kind \"unknown\"");
    push_int(parser, kind);
  }
  return pop_ints(parser, mark);
}

// metadata | "{" metadata {"," metadata} "}"
static void parse_sharding_metadata(Parser *parser, Sharding *sharding) {
  Vec(Span) all = {0};
  bool is_list = peek(parser) == '{' && peek_after(parser, (Span){parser->at, 1}) == '{';
  if (is_list) expect(parser, '{');
  do vec_push(parser->arena, &all, parse_metadata(parser).string);
  while (is_list && list_next(parser, '}'));
  sharding->metadata = all.items;
  sharding->metadata_count = all.count;
}

static void parse_sharding_part(Parser *parser, Sharding *sharding, unsigned *seen) {
  static const char *const keys[] = {"device", "devices", "last_tile_dims", "metadata"};
  Span word = peek_word(parser);
  if (!word.size) fail_expecting(parser, "the rest of the sharding");
  if (peek_at(parser, word.size) == '=') {
    size_t key = parse_key_of(parser, keys, COUNT_OF(keys), seen);
    if (key == 0) sharding->devices = ints_copy(parser->arena, INTS(parse_int(parser)));
    if (key == 1) parse_tiling(parser, sharding);
    if (key == 2) sharding->subgroups = parse_subgroups(parser);
    if (key == 3) parse_sharding_metadata(parser, sharding);
  } else if (accept_word(parser, "last_tile_dim_replicate")) {
    sharding->replicate_last_dim = true;
  } else if (accept_word(parser, "shard_as") || accept_word(parser, "shard_like")) {
    sharding->group_kind = span_is(word, "shard_as") ? SHARD_AS : SHARD_LIKE;
    sharding->group_id = parse_int(parser);
  } else {
    sharding->kind = (ShardingKind)parse_enum(parser, &kinds);
  }
}

static const char *single_sharding_problem(Arena *arena, const Sharding *sharding) {
  if (sharding->kind == SHARDING_MAXIMAL)
    return sharding->devices.count == 1 ? NULL : "a maximal sharding has one device";
  if (sharding->kind != SHARDING_TILED)
    return sharding->devices.count ? "only a maximal or a tiled sharding lists devices" : NULL;
  if (sharding->devices.count == 1) return "a tiled sharding has more than one device";
  return sharding_tiling_problem(arena, sharding);
}

// The parts of a sharding that is not a tuple, and the closing brace.
static const Sharding *parse_single_sharding(Parser *parser) {
  const char *start = parser->at;
  Sharding *sharding = NEW(parser->arena, Sharding);
  sharding->kind = SHARDING_TILED;
  for (unsigned seen = 0; !accept(parser, '}');) parse_sharding_part(parser, sharding, &seen);
  const char *problem = single_sharding_problem(parser->scratch, sharding);
  if (problem) fail_at(parser, start, "bad sharding: %s", problem);
  if (sharding->kind == SHARDING_TILED) {
    sharding_simplify(parser->arena, sharding);
  } else {
    sharding->tile_dims = sharding->subgroups = NO_INTS;
    sharding->iota = (DeviceIota){0};
    sharding->replicate_last_dim = false;
  }
  return sharding;
}

// sharding = single | "{" [single {"," single}] "}"
HloValue parse_sharding(Parser *parser) {
  Vec(const Sharding *) elements = {0};
  bool more = list_begin(parser, '{', '}');
  if (more && peek(parser) != '{') return (HloValue){.sharding = parse_single_sharding(parser)};
  for (; more; more = list_next(parser, '}')) {
    expect(parser, '{');
    vec_push(parser->scratch, &elements, parse_single_sharding(parser));
  }
  return (HloValue){.sharding = sharding_tuple(parser->arena, elements.items, elements.count)};
}

static void print_sharding_metadata(Buffer *out, const Sharding *sharding) {
  if (!sharding->metadata_count) return;
  buffer_append_text(out, sharding->metadata_count > 1 ? " metadata={" : " metadata=");
  for (size_t i = 0; i < sharding->metadata_count; i++) {
    if (i) buffer_append_text(out, ", ");
    print_metadata(out, (HloValue){.string = sharding->metadata[i]});
  }
  if (sharding->metadata_count > 1) buffer_append_byte(out, '}');
}

static void print_tiled(Buffer *out, const Sharding *sharding) {
  buffer_append_text(out, "devices=");
  print_tiling(out, sharding->tile_dims, sharding->iota);
  ints_print(out, sharding->devices);
  if (sharding->replicate_last_dim) buffer_append_text(out, " last_tile_dim_replicate");
  for (size_t i = 0; i < sharding->subgroups.count; i++) {
    buffer_append_text(out, i ? ", " : " last_tile_dims={");
    buffer_append_text(out, kind_words[sharding->subgroups.items[i]]);
  }
  if (sharding->subgroups.count) buffer_append_byte(out, '}');
}

void print_sharding(Buffer *out, HloValue value) {
  const Sharding *sharding = value.sharding;
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < sharding->element_count; i++) {
    print_separator(out, i);
    print_sharding(out, (HloValue){.sharding = sharding->elements[i]});
  }
  if (sharding->kind == SHARDING_TILED) print_tiled(out, sharding);
  else buffer_append_text(out, kind_words[sharding->kind]);
  if (sharding->kind == SHARDING_MAXIMAL) {
    buffer_append_text(out, " device=");
    ints_print(out, sharding->devices);
  }
  if (sharding->group_kind != SHARD_ALONE)
    buffer_format(out, " shard_%s %lld", sharding->group_kind == SHARD_AS ? "as" : "like",
                  (long long)sharding->group_id);
  print_sharding_metadata(out, sharding);
  buffer_append_byte(out, '}');
}

// "{kind="sharding", entry=" sharding ", exit=" sharding "}"
HloValue parse_domain(Parser *parser) {
  static const char *const keys[] = {"kind", "entry", "exit"};
  const char *start = parser->at;
  Domain domain = {0};
  unsigned seen = 0;
  for (expect(parser, '{'); !accept(parser, '}');) {
    accept(parser, ',');
    size_t key = parse_key_of(parser, keys, COUNT_OF(keys), &seen);
    const char *value = parser->at;
    if (key == 0 && !span_is(parse_string(parser), "sharding"))
      fail_at(parser, value, "the only kind of domain is \"sharding\"");
    if (key == 1) domain.entry = parse_sharding(parser).sharding;
    if (key == 2) domain.exit = parse_sharding(parser).sharding;
  }
  if (seen != 7) fail_at(parser, start, "a domain needs kind, entry and exit");
  return (HloValue){.domain = domain};
}

static void print_domain_side(Buffer *out, const char *key, const Sharding *sharding) {
  buffer_append_text(out, key);
  if (sharding) print_sharding(out, (HloValue){.sharding = sharding});
  else buffer_append_text(out, "{}");
}

void print_domain(Buffer *out, HloValue value) {
  print_domain_side(out, "{kind=\"sharding\", entry=", value.domain.entry);
  print_domain_side(out, ", exit=", value.domain.exit);
  buffer_append_byte(out, '}');
}

// lists | "[" groups "," size "]<=" iota
HloValue parse_replica_groups(Parser *parser) {
  ReplicaGroups *groups = NEW(parser->arena, ReplicaGroups);
  const char *start = parser->at;
  if (peek(parser) != '[') {
    groups->lists = parse_ints_list(parser);
    return (HloValue){.replica_groups = groups};
  }
  Ints dims = parse_ints_between(parser, '[', ']');
  if (dims.count != 2) fail_at(parser, start, "expected [number of groups,size of a group]");
  if (!accept_symbol(parser, "<=")) fail_expecting(parser, "\"<=\"");
  DeviceIota iota = parse_iota(parser);
  const char *problem = device_iota_problem(parser->scratch, iota, ints_product(dims));
  if (problem) fail_at(parser, start, "bad list of replica groups: %s", problem);
  groups->group_count = dims.items[0];
  groups->group_size = dims.items[1];
  groups->iota = device_iota_simplify(parser->arena, iota);
  return (HloValue){.replica_groups = groups};
}

void print_replica_groups(Buffer *out, HloValue value) {
  ReplicaGroups groups = value.replica_groups ? *value.replica_groups : (ReplicaGroups){0};
  if (!groups.iota.dims.count) print_ints_list(out, groups.lists);
  else print_tiling(out, INTS(groups.group_count, groups.group_size), groups.iota);
}

// "{" [pair {"," pair}] "}";  pair = "{" source "," target "}"
HloValue parse_pairs(Parser *parser) {
  Vec(DevicePair) pairs = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) {
    const char *start = parser->at;
    Ints pair = parse_ints(parser);
    if (pair.count != 2) fail_at(parser, start, "expected a source and a target");
    vec_push(parser->arena, &pairs, (DevicePair){pair.items[0], pair.items[1]});
  }
  return (HloValue){.pairs = {pairs.items, pairs.count}};
}

void print_pairs(Buffer *out, HloValue value) {
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < value.pairs.count; i++) {
    if (i) buffer_append_byte(out, ',');
    print_ints(out, INTS(value.pairs.items[i].source, value.pairs.items[i].target));
  }
  buffer_append_byte(out, '}');
}
