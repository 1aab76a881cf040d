#include "base/format/picture.h"

#include <inttypes.h>

#include "base/name_index.h"
#include "base/table.h"

enum { READABLE_BOXES = 200, DEEPEST_SCOPE = 16, LONGEST_LABEL = 36, MOST_DASHED_ARROWS = 8 };
enum { FEW_APART = READABLE_BOXES / 8 };

// The arrows between the boxes that have new ids, each once.
static void copy_arrows(const Picture *from, const uint32_t *new_ids, Picture *to) {
  Table seen = {.arena = to->arena};
  for (size_t i = 0; i < from->arrows.count; i++) {
    Arrow arrow = from->arrows.items[i];
    uint32_t key[] = {new_ids[arrow.from], new_ids[arrow.to], arrow.is_dashed};
    if (key[0] == NO_ID || key[1] == NO_ID || (key[0] == key[1] && arrow.from != arrow.to))
      continue;
    TableEntry *slot = table_entry(&seen, (Span){(const char *)key, sizeof key});
    if (!slot->value) vec_push(to->arena, &to->arrows, (Arrow){key[0], key[1], arrow.is_dashed});
    slot->value = slot;
  }
}

typedef Vec(uint32_t) BoxIds;

// For each box, one more than the fewest arrows between it and the centre; 0 beyond the radius.
static int64_t *count_rounds(const Picture *picture, uint32_t centre, int64_t radius) {
  Arena *arena = picture->arena;
  BoxIds *neighbours = NEW_ARRAY(arena, BoxIds, picture->boxes.count), queue = {0};
  for (size_t i = 0; i < picture->arrows.count; i++) {
    Arrow arrow = picture->arrows.items[i];
    vec_push(arena, &neighbours[arrow.from], arrow.to);
    vec_push(arena, &neighbours[arrow.to], arrow.from);
  }
  int64_t *rounds = NEW_ARRAY(arena, int64_t, picture->boxes.count);
  rounds[centre] = 1;
  vec_push(arena, &queue, centre);
  for (size_t next = 0; next < queue.count && rounds[queue.items[next]] <= radius; next++) {
    uint32_t id = queue.items[next];
    for (size_t i = 0; i < neighbours[id].count; i++) {
      uint32_t other = neighbours[id].items[i];
      if (rounds[other]) continue;
      rounds[other] = rounds[id] + 1;
      vec_push(arena, &queue, other);
    }
  }
  return rounds;
}

Picture picture_around(const Picture *picture, uint32_t centre, int64_t radius) {
  const int64_t *rounds = count_rounds(picture, centre, radius);
  uint32_t *new_ids = NEW_ARRAY(picture->arena, uint32_t, picture->boxes.count);
  Picture near = {.arena = picture->arena};
  for (size_t i = 0; i < picture->boxes.count; i++) {
    new_ids[i] = rounds[i] ? (uint32_t)near.boxes.count : NO_ID;
    if (!rounds[i]) continue;
    vec_push(near.arena, &near.boxes, picture->boxes.items[i]);
    vec_last(&near.boxes).is_centre = i == centre;
  }
  copy_arrows(picture, new_ids, &near);
  return near;
}

// Empty if the box is not inside a scope that deep.
static Span scope_of(const Box *box, int64_t depth) {
  if (box->look == LOOK_INPUT || box->look == LOOK_OUTPUT || box->is_centre) return (Span){0};
  Span rest = box->path;
  for (; depth > 0 && rest.size; depth--) span_split(&rest, '/');
  return rest.size ? span_take(box->path, box->path.size - rest.size) : (Span){0};
}

typedef struct {
  uint32_t id;
  Span scope;
  size_t members;
} Group;

static uint32_t join_group(Picture *folded, Table *groups, const Box *box, Span scope,
                           Buffer *key) {
  key->size = 0;
  buffer_format(key, "%zu %" PRId64 " %d ", box->cluster.size, box->core, box->is_faded);
  buffer_append(key, box->cluster);
  buffer_append(key, scope);
  TableEntry *slot = table_entry(groups, buffer_span(key));
  if (!slot->value) {
    slot->value =
        arena_copy(folded->arena, &(Group){(uint32_t)folded->boxes.count, scope}, sizeof(Group));
    vec_push(folded->arena, &folded->boxes, *box);
  }
  Group *group = slot->value;
  group->members++;
  return group->id;
}

Picture picture_fold(const Picture *picture, int64_t depth) {
  Picture folded = {.arena = picture->arena};
  Table groups = {.arena = picture->arena};
  vec_reserve(folded.arena, &folded.boxes, 1);
  Buffer key = {.arena = picture->arena};
  uint32_t *new_ids = NEW_ARRAY(picture->arena, uint32_t, picture->boxes.count);
  for (size_t i = 0; i < picture->boxes.count; i++) {
    const Box *box = &picture->boxes.items[i];
    Span scope = scope_of(box, depth);
    new_ids[i] =
        scope.size ? join_group(&folded, &groups, box, scope, &key) : (uint32_t)folded.boxes.count;
    if (!scope.size) vec_push(folded.arena, &folded.boxes, *box);
  }
  for (TableEntry *each = NULL; (each = table_next(&groups, each));) {
    const Group *group = each->value;
    if (group->members == 1) continue;
    folded.boxes.items[group->id].name = group->scope;
    folded.boxes.items[group->id].look = LOOK_SCOPE;
    folded.boxes.items[group->id].detail = arena_format(folded.arena, "%zu nodes", group->members);
    folded.boxes.items[group->id].members = group->members;
  }
  copy_arrows(picture, new_ids, &folded);
  return folded;
}

// A run is consecutive boxes of one kind, which are drawn as one.
typedef enum { RUN_NEEDED, RUN_FADED, RUN_INPUTS, RUN_OUTPUTS, RUN_KIND_COUNT } RunKind;

static RunKind run_kind(const Box *box) {
  if (box->look == LOOK_INPUT || box->look == LOOK_OUTPUT)
    return box->look == LOOK_INPUT ? RUN_INPUTS : RUN_OUTPUTS;
  return box->is_faded ? RUN_FADED : RUN_NEEDED;
}

// Gives one new id to each `length` boxes of a kind, and returns how many ids that takes. Inputs,
// outputs and clusters stay apart while they are few, so a long enough run always fits.
static size_t number_runs(const Picture *picture, size_t length, bool keeps_clusters,
                          uint32_t *new_ids) {
  size_t totals[RUN_KIND_COUNT] = {0}, room[RUN_KIND_COUNT] = {0}, count = 0;
  uint32_t open[RUN_KIND_COUNT] = {0};
  for (size_t i = 0; i < picture->boxes.count; i++) totals[run_kind(&picture->boxes.items[i])]++;
  for (size_t i = 0; i < picture->boxes.count; i++) {
    const Box *box = &picture->boxes.items[i];
    RunKind kind = run_kind(box);
    if (keeps_clusters && i && !span_equal(box->cluster, box[-1].cluster))
      memset(room, 0, sizeof room);
    if (room[kind] == 0) {
      room[kind] = kind >= RUN_INPUTS && totals[kind] <= FEW_APART ? 1 : length;
      open[kind] = (uint32_t)count++;
    }
    room[kind]--;
    new_ids[i] = open[kind];
  }
  return count;
}

static Picture fold_runs(const Picture *picture) {
  Arena *arena = picture->arena;
  const Box *boxes = picture->boxes.items;
  size_t count = picture->boxes.count, clusters = 1, length = 2;
  for (size_t i = 1; i < count; i++)
    clusters += !span_equal(boxes[i].cluster, boxes[i - 1].cluster);
  uint32_t *new_ids = NEW_ARRAY(arena, uint32_t, count);
  while (number_runs(picture, length, clusters <= FEW_APART, new_ids) > READABLE_BOXES)
    length += (length / 4) + 1;
  Picture folded = {.arena = arena};
  Span last_names[READABLE_BOXES] = {0};
  vec_reserve(arena, &folded.boxes, READABLE_BOXES);
  for (size_t i = 0; i < count; i++) {
    if (new_ids[i] == folded.boxes.count) {
      vec_push(arena, &folded.boxes, boxes[i]);
      if (clusters > FEW_APART) vec_last(&folded.boxes).cluster = (Span){0};
      continue;
    }
    Box *run = &folded.boxes.items[new_ids[i]];
    run->members = (run->members ? run->members : 1) + (boxes[i].members ? boxes[i].members : 1);
    if (run->core != boxes[i].core) run->core = -1;
    if (run_kind(run) < RUN_INPUTS) run->look = LOOK_SCOPE;
    last_names[new_ids[i]] = boxes[i].name;
  }
  for (size_t i = 0; i < folded.boxes.count; i++) {
    Box *run = &folded.boxes.items[i];
    if (last_names[i].data)
      run->detail =
          arena_format(arena, "to %.*s: %zu nodes", SPAN_ARGS(last_names[i]), run->members);
  }
  copy_arrows(picture, new_ids, &folded);
  return folded;
}

Picture picture_fold_to_fit(const Picture *picture) {
  if (picture->boxes.count <= READABLE_BOXES / 4) return *picture;
  Picture best = picture_fold(picture, 1);
  if (best.boxes.count > READABLE_BOXES) return fold_runs(&best);
  for (int64_t depth = 2; depth <= DEEPEST_SCOPE && best.boxes.count < READABLE_BOXES; depth++) {
    Picture deeper = picture_fold(picture, depth);
    if (deeper.boxes.count > READABLE_BOXES) break;
    best = deeper;
  }
  return best;
}

// Within a quoted string, where Graphviz also reads backslash escapes and character entities.
static void append_label(Buffer *out, Span text) {
  while (text.size) {
    size_t length = span_utf8_length(text);
    char lead = text.data[0];
    if (length == 0 || span_starts_with_control(text))
      buffer_format(out, "\\\\%03o", (unsigned char)lead), length = 1;
    else if (lead == '"' || lead == '\\') buffer_format(out, "\\%c", lead);
    else if (lead == '&') buffer_append_text(out, "&amp;");
    else buffer_append(out, span_take(text, length));
    text = span_drop(text, length);
  }
}

// The end of a long name says more than its start, and the tooltip has all of it.
static void append_short_label(Buffer *out, Span text) {
  if (text.size > LONGEST_LABEL) {
    buffer_append_text(out, "...");
    text = span_drop(text, text.size - LONGEST_LABEL);
    size_t slash = span_find_byte(span_take(text, text.size - 1), '/');
    if (slash != SPAN_NOT_FOUND) text = span_drop(text, slash);
  }
  append_label(out, text);
}

static void write_box(const Box *box, size_t id, size_t dashed_arrows, Buffer *out) {
  static const char *const looks[] = {
      [LOOK_PLAIN] = "",
      [LOOK_CONSTANT] = " shape=note fontsize=9",
      [LOOK_SCOPE] = " shape=folder",
      [LOOK_INPUT] = " shape=invhouse color=darkgreen penwidth=2",
      [LOOK_OUTPUT] = " shape=house color=blue penwidth=2",
  };
  buffer_format(out, "  n%zu [label=\"", id);
  append_short_label(out, box->name);
  buffer_append_text(out, "\\n");
  append_short_label(out, box->detail);
  if (dashed_arrows > MOST_DASHED_ARROWS) buffer_format(out, "\\nafter %zu others", dashed_arrows);
  if (box->core >= 0)
    buffer_format(out, "\\ncore %" PRId64 "\" fillcolor=\"/pastel19/%d", box->core,
                  (int)(box->core % 8) + 1);
  if (box->name.size > LONGEST_LABEL) {
    buffer_append_text(out, "\" tooltip=\"");
    append_label(out, box->name);
  }
  buffer_format(out, "\"%s%s%s];\n", looks[box->look],
                box->is_faded ? " style=\"filled,dashed\" color=gray fontcolor=gray" : "",
                box->is_centre ? " color=red penwidth=3" : "");
}

// TensorFlow 2 ends a graph with a NoOp after every read. So many long arrows hide the rest, and
// take Graphviz minutes to place, so their number is written on the box instead.
static size_t *count_dashed_arrows(const Picture *picture) {
  size_t *counts = NEW_ARRAY(picture->arena, size_t, picture->boxes.count);
  for (size_t i = 0; i < picture->arrows.count; i++)
    counts[picture->arrows.items[i].to] += picture->arrows.items[i].is_dashed;
  return counts;
}

void picture_write(const Picture *picture, Buffer *out) {
  buffer_append_text(
      out, "digraph {\n  graph [fontname=Helvetica ranksep=0.3];\n"
           "  node [fontname=Helvetica fontsize=11 shape=box style=filled fillcolor=white];\n");
  const size_t *dashed = count_dashed_arrows(picture);
  Span cluster = {0};
  for (size_t i = 0; i < picture->boxes.count; i++) {
    const Box *box = &picture->boxes.items[i];
    if (cluster.size && !span_equal(box->cluster, cluster)) buffer_append_text(out, "  }\n");
    if (box->cluster.size && !span_equal(box->cluster, cluster)) {
      buffer_format(out, "  subgraph cluster%zu { label=\"", i);
      append_label(out, box->cluster);
      buffer_append_text(out, "\";\n");
    }
    cluster = box->cluster;
    write_box(box, i, dashed[i], out);
  }
  if (cluster.size) buffer_append_text(out, "  }\n");
  for (size_t i = 0; i < picture->arrows.count; i++) {
    Arrow arrow = picture->arrows.items[i];
    if (arrow.is_dashed && dashed[arrow.to] > MOST_DASHED_ARROWS) continue;
    buffer_format(out, "  n%" PRIu32 " -> n%" PRIu32 "%s%s;\n", arrow.from, arrow.to,
                  arrow.is_dashed ? " [style=dashed]" : "",
                  picture->boxes.items[arrow.to].is_faded ? " [color=gray]" : "");
  }
  buffer_append_text(out, "}\n");
}
