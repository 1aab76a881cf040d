// Cuts and folds a picture as the command line asks.
#include "cli/inspect/picture_options.h"

#include "base/name_index.h"
#include "base/report/suggest.h"

enum { DEFAULT_RADIUS = 3 };

const Option depth_option = {"depth", 0, "N",
                             "collapse scopes N deep, or 0 for none (default: to fit)"};
const Option around_option = {"around", 0, "NAME", "draw only what is near this node"};
const Option radius_option = {"radius", 0, "N", "the distance for --around, in edges (default: 3)"};

// NO_ID after reporting.
static uint32_t find_box(Context *context, const Picture *picture, Span name) {
  Suggestions near = {.typed = name};
  span_consume(&name, SPAN("%"));
  for (uint32_t i = 0; i < picture->boxes.count; i++) {
    if (span_equal(picture->boxes.items[i].name, name)) return i;
    suggest_offer(&near, picture->boxes.items[i].name);
  }
  suggest_hint(context,
               report_error(context, NOWHERE, "nothing is named %s", quoted(context, name)), &near);
  return NO_ID;
}

void write_picture(Invocation *call, Picture picture) {
  const char *around = option_value(call, &around_option);
  int64_t depth = around ? 0 : -1, radius = DEFAULT_RADIUS;
  if (!option_integer(call, &depth_option, 0, &depth) ||
      !option_integer(call, &radius_option, 1, &radius))
    return;
  if (around) {
    uint32_t centre = find_box(call->context, &picture, span_of(around));
    if (centre == NO_ID) return;
    picture = picture_around(&picture, centre, radius);
  }
  if (depth) picture = depth < 0 ? picture_fold_to_fit(&picture) : picture_fold(&picture, depth);
  Buffer text = {.arena = call->arena};
  picture_write(&picture, &text);
  write_text(call, &text);
}
